package frontier

import (
	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

// urlsPerGeneration is how many URLs each half of the cache holds, in about 17 MB.
const urlsPerGeneration = 400_000

// summary is enough of a page to tell that one more link to it changes nothing.
type summary struct {
	id    int64
	depth int32
	found urlstate.Found
	// provisional marks a URL that was taken for a listing or a probe, but has
	// not proved to be one. A link may still make it a page.
	provisional bool
	// neverAdmitted marks a page that the scope has kept from being fetched.
	// The scope is wider for listings, so it may still be admitted as one.
	neverAdmitted bool
}

func summarise(p *urlstate.Page) summary {
	return summary{
		id: p.ID, depth: int32(p.Depth), found: p.Found,
		provisional:   p.Kind.Hidden() || p.Kind == urlstate.KindListing && p.State == urlstate.Error,
		neverAdmitted: p.Kind == urlstate.KindPage && p.State == urlstate.Skipped && p.Hold == urlstate.HoldScope && p.VisitedAt == 0,
	}
}

// urlCache holds the URLs that were used lately. Two generations come close to
// least-recently-used eviction at the cost of a plain map. Hashes as keys take
// less room than URLs, and leave the garbage collector nothing to scan.
type urlCache struct {
	young, old map[xxh3.Uint128]summary
	// complete is true while it holds every URL of the crawl, so that a miss needs no query.
	complete bool
}

func (c *urlCache) get(url string) (summary, bool) {
	key := xxh3.HashString128(url)
	s, ok := c.young[key]
	if !ok {
		if s, ok = c.old[key]; ok {
			c.put(url, s)
		}
	}
	return s, ok
}

func (c *urlCache) put(url string, s summary) {
	if c.young == nil || len(c.young) >= urlsPerGeneration {
		c.complete = c.complete && c.old == nil
		c.young, c.old = map[xxh3.Uint128]summary{}, c.young
	}
	c.young[xxh3.HashString128(url)] = s
}
