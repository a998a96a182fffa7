package weburl

import (
	"fmt"
	"slices"
	"strings"
)

// If each page of a trap has two links that grow, its URLs double at each step. So
// repeats are counted over the whole URL, and their limits lie just above real use.
const (
	maxSegments       = 32
	maxSegmentRepeats = 4 // /2024/01/01/01/01/01/ has four
	maxParams         = 64
	maxPairRepeats    = 4  // of a name with the same value
	maxNameRepeats    = 5  // of a name with any value
	maxListRepeats    = 19 // of a name that is marked as a list, such as size[]
	maxNestedURLs     = 4  // single sign-on nests three

	escapedSixTimes = "%2525252525"
)

// Trap reports whether a URL looks like the work of links that grow at each
// step, and why. It judges by the URL alone.
func Trap(u string) (reason string, trapped bool) {
	served, route := CutRoute(u)
	if route != "" {
		reason, trapped = Trap(served)
		if trapped {
			return reason, true
		}
		u = RouteAsPath(u)
	}
	if strings.Contains(u, escapedSixTimes) {
		return "the URL has been escaped again and again", true
	}
	reason, trapped = pathTrap(Path(u))
	if trapped {
		return reason, true
	}
	query := Query(u)
	switch {
	case query == "":
		return "", false
	case strings.Count(query, "&") >= maxParams:
		return fmt.Sprintf("the query has more than %d parameters", maxParams), true
	case nestedURLs(query) > maxNestedURLs:
		return "the query holds a URL within a URL, again and again", true
	}
	return repeatedParam(u)
}

func pathTrap(path string) (reason string, trapped bool) {
	seen := make([]string, 0, maxSegments)
	repeats := 0
	for segment := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(path, "/"), "/"), "/") {
		if len(seen) == maxSegments {
			return fmt.Sprintf("the path has more than %d segments", maxSegments), true
		}
		if slices.Contains(seen, segment) {
			repeats++
		}
		if repeats > maxSegmentRepeats {
			return fmt.Sprintf("the path keeps repeating segments, such as %q", segment), true
		}
		seen = append(seen, segment)
	}
	return "", false
}

func repeatedParam(u string) (reason string, trapped bool) {
	type pair struct{ name, value string }
	seen := make([]pair, 0, maxParams)
	var pairRepeats, nameRepeats, listRepeats int
	for name, value := range Params(u) {
		switch {
		case slices.Contains(seen, pair{name, value}):
			pairRepeats++
		case !slices.ContainsFunc(seen, func(p pair) bool { return p.name == name }):
		case isListName(name):
			listRepeats++
		default:
			nameRepeats++
		}
		if pairRepeats > maxPairRepeats || pairRepeats+nameRepeats > maxNameRepeats || listRepeats > maxListRepeats {
			return fmt.Sprintf("the query keeps repeating the parameter %q", name), true
		}
		seen = append(seen, pair{name, value})
	}
	return "", false
}

func isListName(name string) bool {
	return strings.HasSuffix(name, "[]") || strings.HasSuffix(name, "%5B%5D") || strings.HasSuffix(name, "%5b%5d")
}

// nestedURLs counts the question marks, however often escaped, that a parameter's name follows.
func nestedURLs(query string) int {
	count := 0
	for i, c := range []byte(query) {
		rest := query[i+1:]
		if c == '%' {
			for strings.HasPrefix(rest, "25") {
				rest = rest[2:]
			}
			if len(rest) >= 2 && strings.EqualFold(rest[:2], "3f") {
				c, rest = '?', rest[2:]
			}
		}
		if c == '?' && rest != "" && isLetter(rest[0]) {
			count++
		}
	}
	return count
}
