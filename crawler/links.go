package crawler

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/filter"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// resolveLinks groups a page's links by target, in the order of their first
// appearance, and hashes them. Jumps within the page are no links.
func resolveLinks(base *weburl.Base, written []filter.Link, nofollowAll bool) ([]visit.Link, uint64) {
	type key struct {
		url      string
		nofollow bool
	}
	const unusable = -1
	var (
		links   = make([]visit.Link, 0, len(written)/2)
		byHref  = make(map[key]int, len(written)/2) // spares resolving a target for each of its fragments
		byURL   = make(map[key]int, len(written)/2)
		anchors = make([]string, len(written)) // backs the first anchor of each link
	)
	for _, link := range written {
		href, _, _ := strings.Cut(link.Href, "#")
		if strings.TrimSpace(href) == "" {
			continue
		}
		nofollow := link.Nofollow || nofollowAll
		i, ok := byHref[key{href, nofollow}]
		if !ok {
			if url, err := base.Resolve(link.Href); err != nil {
				i = unusable
			} else if i, ok = byURL[key{url, nofollow}]; !ok {
				i = len(links)
				byURL[key{url, nofollow}] = i
				links = append(links, visit.Link{URL: url, Nofollow: nofollow, Anchors: anchors[i : i : i+1]})
			}
			byHref[key{href, nofollow}] = i
		}
		if i != unusable {
			links[i].Anchors = append(links[i].Anchors, link.Anchor)
		}
	}

	// A sum, as the order of the links makes no difference to what is stored.
	var hash uint64
	for i := range links {
		link := &links[i]
		slices.Sort(link.Anchors)
		link.Anchors = slices.Compact(link.Anchors)
		sum := xxh3.HashString(link.URL)
		if link.Nofollow {
			sum = ^sum
		}
		for _, anchor := range link.Anchors {
			sum = xxh3.HashStringSeed(anchor, sum)
		}
		hash += sum
	}
	return links, hash
}
