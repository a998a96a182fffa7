package analysis

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// linkResolver holds the buffers for resolving one page's links, which are reused for the next page.
type linkResolver struct {
	// The maps hold indexes into links. In each pair, the first is for followed links and the second for nofollow ones.
	byHref  [2]map[string]int // saves resolving a target again for each of its fragments
	byURL   [2]map[string]int
	links   []visit.Link
	indexes []int // into links, for each link as written
	bytes   int   // of the URLs in links
}

// maxLinkBytes bounds the distinct URLs of one page's links together. A long
// <base> is copied into each, so they can be a thousand times the size of the page.
const maxLinkBytes = 16 << 20

// unusable is the index of a link that leads to no http or https URL.
const unusable = -1

// resolve groups a page's links by target, in the order of their first
// appearance, and hashes them. It leaves out links that only jump within the page.
// It also returns how many of the written links it read before it reached maxLinkBytes.
func (r *linkResolver) resolve(base *weburl.Base, written []html.Link, nofollowAll bool) (links []visit.Link, hash uint64, read int) {
	r.reset()
	for _, link := range written {
		if r.bytes >= maxLinkBytes {
			break
		}
		r.indexes = append(r.indexes, r.indexOf(base, link.Href, link.Nofollow || nofollowAll))
	}
	links = slices.Clone(r.links)

	sizes := make([]int, len(links))
	total := 0
	for _, i := range r.indexes {
		if i != unusable {
			sizes[i]++
			total++
		}
	}
	anchors := make([]string, total) // one allocation for all
	for i, size := range sizes {
		links[i].Anchors, anchors = anchors[:0:size], anchors[size:]
	}
	for n, i := range r.indexes {
		if i != unusable && !written[n].Hint {
			links[i].Anchors = append(links[i].Anchors, written[n].Anchor)
		}
	}

	// The hash is a sum, because the order of the links makes no difference to what is stored.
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
	return links, hash, len(r.indexes)
}

// reusable reports whether the buffers are small enough to keep. Clearing a map
// that once was large costs more than making a new one.
func (r *linkResolver) reusable() bool {
	const maxLinks = 1000
	return len(r.indexes) <= maxLinks
}

func (r *linkResolver) reset() {
	if r.byHref[0] == nil {
		*r = linkResolver{byHref: [2]map[string]int{{}, {}}, byURL: [2]map[string]int{{}, {}}}
	}
	for i := range r.byHref {
		clear(r.byHref[i])
		clear(r.byURL[i])
	}
	r.links, r.indexes, r.bytes = r.links[:0], r.indexes[:0], 0
}

// indexOf returns the index of a link's target in r.links, adding it if it is new.
func (r *linkResolver) indexOf(base *weburl.Base, href string, nofollow bool) int {
	target, _, _ := strings.Cut(href, "#")
	if base.Route(href) != "" || base.IsFrontRoute(href) {
		target = href
	}
	if strings.TrimSpace(target) == "" {
		return unusable
	}
	byHref, byURL := r.byHref[0], r.byURL[0]
	if nofollow {
		byHref, byURL = r.byHref[1], r.byURL[1]
	}
	i, ok := byHref[target]
	if ok {
		return i
	}
	if url, err := base.Resolve(href); err != nil {
		i = unusable
	} else if i, ok = byURL[url]; !ok {
		i = len(r.links)
		byURL[url] = i
		r.bytes += len(url)
		r.links = append(r.links, visit.Link{URL: url, Nofollow: nofollow})
	}
	byHref[target] = i
	return i
}
