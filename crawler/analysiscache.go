package crawler

import (
	"sync"

	"github.com/tiercel-crawler/tiercel/internal/filter"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// A generation of the cache stays small until it has had a hit, since many sites have no copies.
const (
	smallGenerationBytes = 2 << 20
	largeGenerationBytes = 12 << 20

	maxCachedBytes = largeGenerationBytes / 2 // of one body's analysis
)

type bodyKey struct {
	filter      *filter.Filter // which has the selectors
	hash        visit.Hash
	contentType string
	fileName    string // which may decide a file's format and title; "" for a page
}

// analysisCache saves analysing identical bodies twice. It keeps two
// generations, and drops the older when the younger is full.
type analysisCache struct {
	mu         sync.Mutex
	young, old map[bodyKey]*analysedBody
	bytes      int  // in young
	hadHit     bool // a body was found since young began
}

func (c *analysisCache) get(key bodyKey) *analysedBody {
	c.mu.Lock()
	entry, isYoung := c.young[key]
	if !isYoung {
		entry = c.old[key]
	}
	c.hadHit = c.hadHit || entry != nil
	c.mu.Unlock()
	if entry != nil && !isYoung {
		c.put(key, entry)
	}
	return entry
}

func (c *analysisCache) put(key bodyKey, entry *analysedBody) {
	if entry.size() > maxCachedBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || c.bytes > largeGenerationBytes || c.bytes > smallGenerationBytes && !c.hadHit {
		c.young, c.old, c.bytes, c.hadHit = map[bodyKey]*analysedBody{}, c.young, 0, false
	}
	c.young[key] = entry
	c.bytes += entry.size()
}
