package analysis

import (
	"sync"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// The generations of the cache are large only for a while after a hit, since many sites have no copies.
const (
	smallGenerationBytes = 2 << 20
	largeGenerationBytes = 12 << 20

	bytesAfterHit  = 4 * largeGenerationBytes // how long that while is
	maxCachedBytes = largeGenerationBytes / 2 // of one body's analysis
)

type bodyKey struct {
	filter      *html.Filter // which has the selectors
	hash        visit.Hash
	contentType string
	fileName    string // which may decide a file's format and title; "" for a page
}

// cache saves analysing identical bodies twice. It keeps two
// generations, and drops the older when the younger is full.
type cache struct {
	mu         sync.Mutex
	young, old map[bodyKey]*analysedBody
	bytes      int // in young
	largeFor   int // how many more bytes may be added before the generations are small again
}

func (c *cache) get(key bodyKey) *analysedBody {
	c.mu.Lock()
	entry, isYoung := c.young[key]
	if !isYoung {
		entry = c.old[key]
	}
	if entry != nil {
		c.largeFor = bytesAfterHit
	}
	c.mu.Unlock()
	if entry != nil && !isYoung {
		c.put(key, entry)
	}
	return entry
}

func (c *cache) put(key bodyKey, entry *analysedBody) {
	size := entry.size()
	if size > maxCachedBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	generationBytes := smallGenerationBytes
	if c.largeFor > 0 {
		generationBytes = largeGenerationBytes
	}
	if c.young == nil || c.bytes > generationBytes {
		c.young, c.old, c.bytes = map[bodyKey]*analysedBody{}, c.young, 0
	}
	c.young[key] = entry
	c.bytes, c.largeFor = c.bytes+size, max(c.largeFor-size, 0)
}
