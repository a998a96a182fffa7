package weburl

import (
	"iter"
	"slices"
	"strings"
)

// Params yields the name and value of each query parameter, still escaped.
func Params(u string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for pair := range strings.SplitSeq(Query(u), "&") {
			name, value, _ := strings.Cut(pair, "=")
			if pair != "" && !yield(name, value) {
				return
			}
		}
	}
}

// WithoutParams removes the query parameters whose names drop accepts. The
// others keep their order and spelling. It may ask about a name more than once.
func WithoutParams(u string, drop func(name string) bool) string {
	return withoutPairs(u, func(name, _ string) bool { return drop(name) })
}

func withoutPairs(u string, drop func(name, value string) bool) string {
	for name, value := range Params(u) {
		if !drop(name, value) {
			continue
		}
		kept := slices.DeleteFunc(strings.Split(Query(u), "&"), func(pair string) bool {
			name, value, _ := strings.Cut(pair, "=")
			return pair != "" && drop(name, value)
		})
		_, route := CutRoute(u)
		query := strings.Join(kept, "&")
		if query != "" {
			return withoutQuery(u) + "?" + query + route
		}
		return withoutQuery(u) + route
	}
	return u
}

func (n *Normalizer) dropQueryParams(u string) string {
	if strings.IndexByte(u, '?') < 0 {
		return u
	}
	return withoutPairs(u, func(name, value string) bool {
		// Some servers also split on semicolons, and would lose the topic of ?phpsessid=1;topic=2.
		_, tail, _ := strings.Cut(value, ";")
		return n.drops(name) && !strings.Contains(tail, "=")
	})
}

// dropPathParams removes such parameters as the one in /cart;jsessionid=1.
func (n *Normalizer) dropPathParams(path string) string {
	if !strings.Contains(path, ";") {
		return path
	}
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		parts := strings.Split(segment, ";")
		if isDotSegment(parts[0]) {
			continue // without its parameters it would lead elsewhere
		}
		kept := slices.DeleteFunc(parts[1:], func(pair string) bool {
			name, _, hasValue := strings.Cut(pair, "=")
			return hasValue && n.drops(name)
		})
		segments[i] = strings.Join(parts[:1+len(kept)], ";")
	}
	return strings.Join(segments, "/")
}

func isDotSegment(segment string) bool {
	segment = strings.ReplaceAll(strings.ToLower(segment), "%2e", ".")
	return segment == "." || segment == ".."
}

func (n *Normalizer) drops(name string) bool {
	name = strings.ToLower(name)
	return n.dropNames[name] || slices.ContainsFunc(n.dropPrefixes, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}
