package facets

import (
	"iter"
	"slices"
	"strings"
)

// minFilters is how many parts of a URL must each be optional for it to be a
// combination. Pages with one or two filters are always fetched.
const minFilters = 3

// Family reports whether a URL is a combination of filters: at least three of its
// parts can each be left out to give a URL that is known. The parts of a URL that
// only goes from general to particular, such as book, chapter and verse, cannot.
// It also returns the prefix that all combinations of the same filters share.
func Family(url string, known func(url string) bool) (prefix string, ok bool) {
	path, query, hasQuery := strings.Cut(url, "?")
	if hasQuery {
		optional := 0
		for shorter := range withoutOnePart(query) {
			if known(path + "?" + shorter) {
				if optional++; optional == minFilters {
					return path + "?", true
				}
			}
		}
	}
	return pathFamily(url, len(strings.TrimSuffix(path, "/")), known)
}

// Variants returns a test for the URLs that are a combination with filters added,
// removed or changed: those of its family with at least three parts, two of which it has too.
func Variants(family, combination string) func(url string) bool {
	separators := strings.NewReplacer("%2C", ",", "%2c", ",", "%7C", ",", "%7c", ",")
	partsAfterFamily := func(url string) []string {
		return strings.FieldsFunc(separators.Replace(url[len(family):]), func(r rune) bool { return strings.ContainsRune("/?&,|;+", r) })
	}
	own := partsAfterFamily(combination)
	return func(url string) bool {
		if !strings.HasPrefix(url, family) {
			return false
		}
		parts := partsAfterFamily(url)
		isOther := func(part string) bool { return !slices.Contains(own, part) }
		return len(parts) >= minFilters && len(slices.DeleteFunc(parts, isOther)) >= minFilters-1
	}
}

// pathFamily tests the last segments of the path that ends at url[end].
func pathFamily(url string, end int, known func(url string) bool) (prefix string, ok bool) {
	const slashesInOrigin = 2
	if strings.Count(url[:end], "/") < slashesInOrigin+minFilters {
		return "", false
	}
	// Leaving out the last segment gives the parent, which proves nothing, so it counts untested.
	end, optional := strings.LastIndexByte(url[:end], '/'), 1
	for strings.Count(url[:end], "/") > slashesInOrigin {
		start := strings.LastIndexByte(url[:end], '/')
		if !known(url[:start] + url[end:]) {
			break
		}
		end, optional = start, optional+1
	}
	return url[:end+1], optional >= minFilters
}

// withoutOnePart yields a query without each of its parameters, and without each
// item of a value that is a list. It yields nothing if the query has too few parts.
func withoutOnePart(query string) iter.Seq[string] {
	return func(yield func(string) bool) {
		const maxParts = 64
		spans := partsOf(query)
		if len(spans) < minFilters || len(spans) > maxParts {
			return
		}
		for _, s := range spans {
			if !yield(query[:s.start] + query[s.end:]) {
				return
			}
		}
	}
}

// span is a part of a query together with one separator beside it.
type span struct{ start, end int }

func partsOf(query string) (parts []span) {
	offset := 0
	for _, pair := range spansBetween(query, "&") {
		text, _, _ := strings.Cut(query[offset:], "&")
		name, value, _ := strings.Cut(text, "=")
		items := spansBetween(value, listSeparator(value))
		if len(items) > 1 {
			for _, item := range items {
				valueStart := offset + len(name) + len("=")
				parts = append(parts, span{valueStart + item.start, valueStart + item.end})
			}
		} else {
			parts = append(parts, pair)
		}
		offset += len(text) + len("&")
	}
	return parts
}

func listSeparator(value string) string {
	for _, separator := range [...]string{"%2C", "%2c", "%7C", "%7c", "|", ";", "+"} {
		if strings.Contains(value, separator) {
			return separator
		}
	}
	return ","
}

// spansBetween returns the items of a list, each with the separator after it, or for the last the one before.
func spansBetween(list, separator string) (items []span) {
	start := 0
	for item := range strings.SplitAfterSeq(list, separator) {
		items = append(items, span{start, start + len(item)})
		start += len(item)
	}
	last := len(items) - 1
	if last > 0 {
		items[last].start -= len(separator)
	}
	return items
}
