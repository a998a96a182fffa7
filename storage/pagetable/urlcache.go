package pagetable

import "github.com/zeebo/xxh3"

const (
	// urlsPerGeneration is how many URLs each half of the cache holds, in about 9 MB.
	urlsPerGeneration = 200_000
	// seenBits take 4 MB. With a million URLs, they tell 97 of 100 others to be new.
	seenBits = 1 << 25
)

// urlCache holds the URLs that were used lately. Two generations come close to
// least-recently-used eviction at the cost of a plain map. Hashes as keys take
// less room than URLs, and leave the garbage collector nothing to scan.
type urlCache struct {
	young, old map[xxh3.Uint128]Summary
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

func (c *urlCache) get(url string) (Summary, bool) {
	key := xxh3.HashString128(url)
	s, ok := c.young[key]
	if !ok {
		if s, ok = c.old[key]; ok {
			c.put(url, s)
		}
	}
	return s, ok
}

func (c *urlCache) put(url string, s Summary) {
	if c.young == nil || len(c.young) >= urlsPerGeneration {
		c.young, c.old = map[xxh3.Uint128]Summary{}, c.young
	}
	key := xxh3.HashString128(url)
	c.young[key] = s
	if c.seen != nil {
		word, bit := seenBit(key)
		c.seen[word] |= bit
	}
}

func (c *urlCache) remove(url string) {
	key := xxh3.HashString128(url)
	delete(c.young, key)
	delete(c.old, key)
}
