package analysis

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// fragments holds a body's ids and its links to fragments, as far as they do not depend on its URL.
type fragments struct {
	ids   []string // sorted
	keys  string   // the IDs of [visit.Facts]
	links []fragmentLinks
}

// fragmentLinks stands for all links to the fragments of one address.
type fragmentLinks struct {
	address string   // as written, with its #
	names   []string // each after its key; sorted and distinct
}

func fragmentsOf(found *html.Facts) fragments {
	f := fragments{ids: make([]string, len(found.IDs))}
	keys := make([]byte, 0, visit.FragmentKeySize*len(found.IDs))
	for i, id := range found.IDs {
		f.ids[i] = unescapeFragment(id)
		keys = visit.AppendFragmentKey(keys, f.ids[i])
	}
	f.keys = string(keys)
	slices.Sort(f.ids)

	indexes := map[string]int{} // into f.links
	for _, href := range found.FragmentLinks {
		end := strings.IndexByte(href, '#') + 1
		name, namesElement := elementNamedBy(href[end:])
		if end == 0 || !namesElement { // the # may have been that of an entity
			continue
		}
		i, known := indexes[href[:end]]
		if !known {
			i = len(f.links)
			indexes[href[:end]], f.links = i, append(f.links, fragmentLinks{address: href[:end]})
		}
		keys = append(visit.AppendFragmentKey(keys[:0], name), name...)
		f.links[i].names = append(f.links[i].names, string(keys))
	}
	for i := range f.links {
		f.links[i].names = sortedSet(f.links[i].names)
	}
	return f
}

// size estimates the bytes that the fragments keep alive.
func (f *fragments) size() int {
	const perID, perName = 40, 100
	size := perID * len(f.ids)
	for _, links := range f.links {
		size += perName * len(links.names)
	}
	return size
}

// resolve returns the Fragments of [visit.Facts]. They share memory with f.
func (f *fragments) resolve(pageURL string, base *boundedBase) (byURL map[string][]string) {
	var merged []string // the URLs that several addresses lead to
	for _, links := range f.links {
		target, _ := base.resolve(links.address)
		names := links.names
		if target == pageURL {
			names = slices.DeleteFunc(slices.Clone(names), f.has)
		}
		if target == "" || len(names) == 0 { // an unusable address is no link
			continue
		}
		if byURL == nil {
			byURL = make(map[string][]string, len(f.links))
		}
		if earlier, found := byURL[target]; found {
			names, merged = append(earlier, names...), append(merged, target)
		} else {
			names = slices.Clip(names) // so that adding to them copies them
		}
		byURL[target] = names
	}
	for _, target := range sortedSet(merged) {
		byURL[target] = sortedSet(byURL[target])
	}
	return byURL
}

// has reports whether the body has the id that follows a key.
func (f *fragments) has(keyAndName string) bool {
	_, found := slices.BinarySearch(f.ids, keyAndName[visit.FragmentKeySize:])
	return found
}

// sortedSet sorts a list in place, and drops its repeats.
func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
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
	if !strings.Contains(fragment, "%") {
		return fragment
	}
	if decoded, err := url.PathUnescape(fragment); err == nil && utf8.ValidString(decoded) && !strings.Contains(decoded, "\x00") {
		return decoded
	}
	return fragment
}
