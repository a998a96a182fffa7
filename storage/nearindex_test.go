package storage

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Pages come, change and go, so ids of classes are used again on both sides of each range's last write.
func TestNearIndexFindsEveryClassWhereverItsKeysAre(t *testing.T) {
	t.Parallel()
	urls := pageURLs(40)
	b, random := newBench(t, urls), rand.New(rand.NewPCG(3, 3))
	for step := range propertySteps() {
		if step%7 == 0 {
			b.near = openNearIndex(b.session) // as after a crash
			b.near.capacity = 30
		}
		url := urls[random.IntN(len(urls))]
		if random.IntN(4) == 0 {
			b.record(&visit.Visit{URL: url, Started: time.Now(), Status: http.StatusGone, Outcome: visit.Gone, Reason: "gone"})
		} else {
			b.record(textVisit(t, url, testweb.Prose(step, 100)))
		}

		entries := b.number(`SELECT count(*) FROM band`)
		for _, keys := range b.near.buffer {
			entries += int64(len(keys))
		}
		for scan := range b.rows(`SELECT k.id, sketch FROM class k JOIN content c ON c.id = k.content`) {
			var (
				class  int64
				sketch dedup.Sketch
			)
			scan(&class, &sketch)
			if got := b.near.candidates(sketch); !slices.Equal(got, []int64{class}) {
				t.Fatalf("step %d: the sketch of class %d finds %v", step, class, got)
			}
			entries -= int64(len(sketch.Keys()))
		}
		if entries != 0 {
			t.Fatalf("step %d: the index has %d entries more than the classes have keys", step, entries)
		}
	}
	if b.number(`SELECT count(*) FROM band`) == 0 {
		t.Error("no key reached the table")
	}
	b.wantSound()
}
