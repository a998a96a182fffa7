package crawler

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/tiercel-crawler/tiercel/internal/filter"
	"github.com/tiercel-crawler/tiercel/internal/httpheader"
	"github.com/tiercel-crawler/tiercel/internal/script"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// maxFactURLBytes bounds the URLs in one page's facts together, since relative ones grow as they are resolved.
const maxFactURLBytes = 8 << 20

// boundedBase resolves addresses until their URLs have used up its room, and takes the rest for unusable.
type boundedBase struct {
	base *weburl.Base
	room int
}

func (b *boundedBase) resolve(address string) (url string, ok bool) {
	if b.room <= 0 {
		return "", false
	}
	url, err := b.base.Resolve(address)
	b.room -= len(url)
	return url, err == nil
}

// resolveAll returns the distinct URLs of the addresses that are usable.
func (b *boundedBase) resolveAll(addresses []string) (urls []string) {
	for _, address := range addresses {
		if resolved, ok := b.resolve(address); ok {
			urls = append(urls, resolved)
		}
	}
	slices.Sort(urls)
	return slices.Compact(urls)
}

// facts completes what the content filter found for an audit with what depends on the page's URL and headers.
func (a *analyser) facts(pageURL string, header http.Header, pageBase *weburl.Base, read *analysedBody) visit.Facts {
	found := &read.page.Facts
	facts := visit.Facts{
		HTML: found.HTML, Description: found.Description, H1: found.H1, H1Count: found.H1Count, Lang: found.Lang, Published: found.Published,
		Robots: robotsDirectives(read.page.Robots, header), Words: read.words, Bytes: read.bytes,
		EngineNoIndex: engineNoIndex(read.page.Robots, header), StructuredData: found.StructuredData, Extracted: found.Extracted,
	}
	canonicals, alternates := slices.Clip(found.Canonicals), slices.Clip(found.Alternates)
	for link := range httpheader.Links(header) {
		lang, hasLang := link.Params["hreflang"]
		if !link.Is("canonical") && !hasLang {
			continue
		}
		target := link.Target
		if absolute, err := a.normalizer.Base(pageURL, "").Resolve(target); err == nil { // <base> does not apply to headers
			target = absolute
		}
		if link.Is("canonical") {
			canonicals = append(canonicals, target)
		} else if link.Is("alternate") {
			alternates = append(alternates, filter.Alternate{Href: target, Lang: printable(lang)})
		}
	}

	base := &boundedBase{pageBase, maxFactURLBytes}
	if len(canonicals) > 1 {
		if distinct := base.resolveAll(canonicals); len(distinct) > 1 {
			facts.Canonicals = distinct
		}
	}
	for _, written := range alternates {
		resolved, ok := base.resolve(written.Href)
		alternate := visit.Alternate{URL: cmp.Or(resolved, printable(written.Href)), BadURL: !ok, Lang: written.Lang, BadLang: !isHreflang(written.Lang)}
		if base.room > 0 && !slices.Contains(facts.Alternates, alternate) {
			facts.Alternates = append(facts.Alternates, alternate)
		}
	}
	facts.Resources = base.resolveAll(found.Resources)
	facts.IDs, facts.Fragments = resolveFragments(pageURL, base, found)
	return facts
}

// indexingLinks spells out the canonicals and alternates in a Link header, so that a change in them is noticed.
func indexingLinks(header http.Header) string {
	var links []string
	for link := range httpheader.Links(header) {
		if lang, hasLang := link.Params["hreflang"]; hasLang || link.Is("canonical") {
			links = append(links, link.Target+lang)
		}
	}
	return strings.Join(links, " ")
}

// printable makes a text from a header fit to be stored.
func printable(text string) string {
	return fmt.Sprintf("%.500s", strings.ToValidUTF8(text, "\uFFFD"))
}

// robotsDirectives lists the directives as an X-Robots-Tag header would.
func robotsDirectives(metas []filter.RobotsMeta, header http.Header) string {
	var lists []string
	for _, meta := range metas {
		if strings.EqualFold(meta.Name, "robots") {
			lists = append(lists, meta.Content)
		} else {
			lists = append(lists, meta.Name+": "+meta.Content)
		}
	}
	return printable(strings.Join(append(lists, header.Values("X-Robots-Tag")...), "; "))
}

// engineNoIndex reports whether one of the big search engines is told not to index the page.
func engineNoIndex(metas []filter.RobotsMeta, header http.Header) bool {
	return slices.ContainsFunc([]string{"googlebot", "bingbot"}, func(agent string) bool {
		noindex, _ := filter.Directives(metas, header.Values("X-Robots-Tag"), agent)
		return noindex
	})
}

// countWords counts what spaces separate. In scripts without spaces, each character is a word.
func countWords(text string) (words int) {
	inWord := false
	for _, r := range text {
		switch {
		case r <= ' ', r > unicode.MaxASCII && unicode.IsSpace(r):
			inWord = false
		case r > unicode.MaxASCII && script.IsUnspaced(r):
			words, inWord = words+1, false
		case !inWord && (unicode.IsLetter(r) || unicode.IsNumber(r)):
			words, inWord = words+1, true
		}
	}
	return words
}

// isHreflang accepts x-default, and a language with an optional script and an optional region.
func isHreflang(code string) bool {
	code = strings.ToLower(code)
	parts := strings.Split(code, "-")
	// The parser also takes "eng" for "en", which search engines do not.
	if base, err := language.ParseBase(parts[0]); err != nil || base.String() != parts[0] {
		return code == "x-default"
	}
	if parts = parts[1:]; len(parts) > 0 {
		if _, err := language.ParseScript(parts[0]); err == nil {
			parts = parts[1:]
		}
	}
	if len(parts) != 1 {
		return len(parts) == 0
	}
	// UK and EU are reserved, but name no country. The United Kingdom is GB.
	region, err := language.ParseRegion(parts[0])
	return err == nil && strings.EqualFold(region.String(), parts[0]) && parts[0] != "uk" && (region.IsCountry() || len(parts[0]) == 3)
}

// resolveFragments returns the IDs and Fragments of [visit.Facts].
func resolveFragments(pageURL string, base *boundedBase, found *filter.Facts) (ids string, fragments map[string][]string) {
	keys := make([]byte, 0, visit.FragmentKeySize*len(found.IDs))
	own := make(map[string]bool, len(found.IDs))
	for _, id := range found.IDs {
		id = unescapeFragment(id)
		keys, own[id] = visit.AppendFragmentKey(keys, id), true
	}
	targets := map[string]string{} // by address, since a page often links to many fragments of one other
	for _, href := range found.FragmentLinks {
		address, fragment, _ := strings.Cut(href, "#")
		name, namesElement := elementNamedBy(fragment)
		if !namesElement {
			continue
		}
		target, known := targets[address]
		if !known {
			target, _ = base.resolve(address + "#") // an unusable address is no link
			targets[address] = target
		}
		if target == "" || target == pageURL && own[name] {
			continue
		}
		if fragments == nil {
			fragments = map[string][]string{}
		}
		fragments[target] = append(fragments[target], string(visit.AppendFragmentKey(nil, name))+name)
	}
	for target, names := range fragments {
		slices.Sort(names)
		fragments[target] = slices.Compact(names)
	}
	return string(keys), fragments
}

// elementNamedBy returns the id that a fragment asks for. It reports false for
// the top of the page, a text to highlight, and a script's route or state.
func elementNamedBy(fragment string) (id string, ok bool) {
	const maxBytes = 500
	fragment, _, _ = strings.Cut(fragment, ":~:")
	if fragment == "" || fragment[0] == '/' || fragment[0] == '!' || strings.Contains(fragment, "=") ||
		strings.EqualFold(fragment, "top") || len(fragment) > maxBytes {
		return "", false
	}
	return unescapeFragment(fragment), true
}

// unescapeFragment is applied to ids too, since browsers try a fragment both as written and decoded.
func unescapeFragment(fragment string) string {
	if decoded, err := url.PathUnescape(fragment); err == nil && utf8.ValidString(decoded) && !strings.Contains(decoded, "\x00") {
		return decoded
	}
	return fragment
}
