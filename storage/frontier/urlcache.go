package frontier

import (
	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

const (
	// urlsPerGeneration is how many URLs each half of the cache holds, in about 9 MB.
	urlsPerGeneration = 200_000
	// seenBits take 4 MB. With a million URLs, they tell 97 of 100 others to be new.
	seenBits = 1 << 25
)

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
	// seen has a bit set for each URL that was ever put. It is nil unless those are all of the crawl's.
	seen []uint64
}

func newURLCache(crawlIsEmpty bool) urlCache {
	if crawlIsEmpty {
		return urlCache{seen: make([]uint64, seenBits/64)}
	}
	return urlCache{}
}

// isNew reports whether the crawl certainly lacks a URL, which saves a query.
func (c *urlCache) isNew(url string) bool {
	word, bit := seenBit(xxh3.HashString128(url))
	return c.seen != nil && c.seen[word]&bit == 0
}

func seenBit(key xxh3.Uint128) (word, bit uint64) { return key.Lo % seenBits / 64, 1 << (key.Lo % 64) }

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
		c.young, c.old = map[xxh3.Uint128]summary{}, c.young
	}
	key := xxh3.HashString128(url)
	c.young[key] = s
	if word, bit := seenBit(key); c.seen != nil {
		c.seen[word] |= bit
	}
}
