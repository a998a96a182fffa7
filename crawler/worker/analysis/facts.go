package analysis

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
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
	return sortedSet(urls)
}

// facts completes what the content filter found for an audit with what depends on the page's URL and headers.
func (a *Analyser) facts(pageURL string, header http.Header, pageBase *weburl.Base, read *analysedBody) visit.Facts {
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
			alternates = append(alternates, html.Alternate{Href: target, Lang: printable(lang)})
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
	facts.IDs, facts.Fragments = read.fragments.keys, read.fragments.resolve(pageURL, base)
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
func robotsDirectives(metas []html.RobotsMeta, header http.Header) string {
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
func engineNoIndex(metas []html.RobotsMeta, header http.Header) bool {
	return slices.ContainsFunc([]string{"googlebot", "bingbot"}, func(agent string) bool {
		noindex, _ := html.Directives(metas, header.Values("X-Robots-Tag"), agent)
		return noindex
	})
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
