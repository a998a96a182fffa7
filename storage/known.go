package storage

import "github.com/zeebo/xxh3"

// knownGeneration is how many URLs each half of the cache holds, in about 17 MB.
const knownGeneration = 400_000

// summary is enough of a page to tell that one more link to it changes nothing.
type summary struct {
	id    int64
	depth int32
	found found
	// provisional marks a URL that was taken for something other than a page,
	// and has not proved to be that.
	provisional bool
	// passedOver marks a page that the scope has kept from being fetched, which as a feed it might not.
	passedOver bool
}

func (p *page) summary() summary {
	provisional := p.kind.hidden() || p.kind == kindListing && p.state == stateError
	return summary{id: p.id, depth: int32(p.depth), found: p.found, provisional: provisional, passedOver: p.passedOver()}
}

func (p *page) passedOver() bool {
	return p.kind == kindPage && p.state == stateSkipped && p.hold == holdScope && p.visitedAt == 0
}

// knownURLs caches the URLs that were used lately. Two generations come close
// to least-recently-used eviction at the cost of a plain map. Hashes as keys
// take less room than URLs, and leave the garbage collector nothing to scan.
type knownURLs struct {
	young, old map[xxh3.Uint128]summary
}

func (k *knownURLs) get(url string) (summary, bool) {
	key := xxh3.HashString128(url)
	s, ok := k.young[key]
	if !ok {
		if s, ok = k.old[key]; ok {
			k.put(url, s)
		}
	}
	return s, ok
}

func (k *knownURLs) put(url string, s summary) {
	if k.young == nil || len(k.young) >= knownGeneration {
		k.young, k.old = map[xxh3.Uint128]summary{}, k.young
	}
	k.young[xxh3.HashString128(url)] = s
}

// lookUp finds a URL in the cache or the database.
func (w *Writer) lookUp(url string) (summary, bool) {
	if s, ok := w.known.get(url); ok {
		return s, true
	}
	var p page
	if !w.get(`SELECT id, depth, found, kind, state, hold, visited_at FROM page WHERE url = ?`, args{url},
		&p.id, &p.depth, &p.found, &p.kind, &p.state, &p.hold, &p.visitedAt) {
		return summary{}, false
	}
	w.known.put(url, p.summary())
	return p.summary(), true
}
