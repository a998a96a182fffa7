package crawler

import (
	"sync"

	"github.com/tiercel-crawler/tiercel/internal/filter"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Each half of the cache of bodies is small until it has been of use.
const (
	idleGenerationBytes   = 2 << 20
	usefulGenerationBytes = 12 << 20
)

type bodyKey struct {
	hash        visit.Hash
	contentType string
}

// readBody is all that follows from a body alone. It is shared, and never changed.
type readBody struct {
	page     *filter.Page
	textHash visit.Hash
	body     *visit.Body
}

func (r *readBody) size() int {
	const perBody, perLink = 512, 96
	return perBody + cap(r.body.Packed) + len(r.page.Text) + len(r.page.Sketch) + perLink*len(r.page.Links)
}

// recentBodies spares the copies of a body a second analysis. It keeps two
// generations, and drops the older when the younger is full.
type recentBodies struct {
	mu         sync.Mutex
	young, old map[bodyKey]*readBody
	bytes      int  // in young
	useful     bool // a body was found since young began
}

func (r *recentBodies) get(key bodyKey) *readBody {
	r.mu.Lock()
	read, isYoung := r.young[key]
	if !isYoung {
		read = r.old[key]
	}
	r.useful = r.useful || read != nil
	r.mu.Unlock()
	if read != nil && !isYoung {
		r.put(key, read)
	}
	return read
}

func (r *recentBodies) put(key bodyKey, read *readBody) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.young == nil || r.bytes > usefulGenerationBytes || r.bytes > idleGenerationBytes && !r.useful {
		r.young, r.old, r.bytes, r.useful = map[bodyKey]*readBody{}, r.young, 0, false
	}
	r.young[key] = read
	r.bytes += read.size()
}
