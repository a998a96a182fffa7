// Package robots reads robots.txt by RFC 9309. The robotstxt library matches
// single rules; reading lines, choosing the group and ranking the rules are done
// here, because the library departs from the RFC in each.
package robots

import (
	"slices"
	"sort"
	"strings"
	"time"
)

// Rules is what a robots.txt tells one crawler. It is safe for concurrent use,
// and its zero value allows everything.
type Rules struct {
	CrawlDelay time.Duration // 0 if none is given; the caller should cap it
	Sitemaps   []string      // as written, so perhaps relative

	index index
}

// Check reports whether a URL's path and query may be fetched. It also returns
// the line that decides, such as "Disallow: /private", or "" if none does.
func (r *Rules) Check(pathAndQuery string) (allowed bool, rule string) {
	if len(r.index) == 0 || pathAndQuery == "/robots.txt" {
		return true, ""
	}
	if !strings.HasPrefix(pathAndQuery, "/") {
		pathAndQuery = "/" + pathAndQuery
	}
	winner := r.index.decide(canonical(pathAndQuery))
	if winner == nil {
		return true, ""
	}
	return winner.allow, winner.line
}

// index finds the few rules, among thousands, that could match a path. It has a
// bucket for each distinct text before a rule's first wildcard, sorted by that prefix.
type index []bucket

type bucket struct {
	prefix string
	rules  []*rule // strongest first
	parent int     // the bucket with the longest prefix of this one's, or -1
}

func newIndex(rules []*rule) index {
	slices.SortStableFunc(rules, func(a, b *rule) int {
		order := strings.Compare(a.prefix(), b.prefix())
		if order != 0 {
			return order
		}
		return b.strength() - a.strength()
	})
	var x index
	for start, end := 0, 0; start < len(rules); start = end {
		prefix := rules[start].prefix()
		for end < len(rules) && rules[end].prefix() == prefix {
			end++
		}
		x = append(x, bucket{prefix: prefix, rules: rules[start:end], parent: x.enclosing(len(x)-1, prefix)})
	}
	return x
}

// enclosing returns the first of bucket i and its ancestors that is a prefix of path, or -1.
func (x index) enclosing(i int, path string) int {
	for i >= 0 && !strings.HasPrefix(path, x[i].prefix) {
		i = x[i].parent
	}
	return i
}

// decide returns the strongest rule that matches path, or nil.
func (x index) decide(path string) *rule {
	// Every prefix of path is also a prefix of the last bucket that does not sort after it.
	last := sort.Search(len(x), func(i int) bool { return x[i].prefix > path }) - 1
	var winner *rule
	for i := x.enclosing(last, path); i >= 0; i = x[i].parent {
		for _, r := range x[i].rules {
			if winner != nil && r.strength() <= winner.strength() {
				break
			}
			if r.matches(path) {
				winner = r
			}
		}
	}
	return winner
}
