package dupserver

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// withServer runs a test in one transaction, on pages with the ids 1 and up that have no class yet.
func withServer(t *testing.T, pages int, test func(*Server)) {
	t.Helper()
	db, lock, err := sqlite.OpenExclusive(t.Context(), filepath.Join(t.TempDir(), "crawl.db"))
	if err != nil {
		t.Fatal(err)
	}
	err = db.Transact(func() {
		for i := range pages {
			db.Exec(`INSERT INTO page (url, host, kind, state, found, depth, first_seen, arrival)
				VALUES (?, 1, {kind.page}, {state.ok}, {found.seed}, 0, 0, ?)`, fmt.Sprint("http://a.test/", i), i+1)
		}
		test(New(db, config.Default().Dedup))
	})
	if err := errors.Join(err, db.Close(), lock.Release()); err != nil {
		t.Fatal(err)
	}
}

func documentOf(text string) *visit.Document {
	return &visit.Document{Fingerprint: dedup.FingerprintOf(text), Sketch: dedup.NewSketch(dedup.Content{Body: []byte(text)})}
}

// Pages come, change and go, so ids of classes are used again on both sides of each range's last write.
func TestIndexFindsEveryClassWhereverItsKeysAre(t *testing.T) {
	const pages, steps = 40, 200
	withServer(t, pages, func(s *Server) {
		random := rand.New(rand.NewPCG(3, 3))
		for step := range steps {
			if step%7 == 0 {
				s.index = openNearIndex(s.db) // as after a crash
				s.index.capacity = 30
			}
			page := 1 + random.Int64N(pages)
			s.Remove(page, "it changed")
			if random.IntN(4) > 0 {
				s.Add(page, documentOf(testweb.Prose(step, 100)))
			}
			wantIndexOfClasses(t, s)
		}
		if s.db.Int(`SELECT count(*) FROM band`) == 0 {
			t.Error("no key reached the table")
		}
	})
}

func wantIndexOfClasses(t *testing.T, s *Server) {
	t.Helper()
	entries := s.db.Int(`SELECT count(*) FROM band`)
	for _, keys := range s.index.buffer {
		entries += int64(len(keys))
	}
	for scan := range s.db.Rows(`SELECT k.id, sketch FROM class k JOIN content c ON c.id = k.content`) {
		var (
			class  int64
			sketch dedup.Sketch
		)
		scan(&class, &sketch)
		if got := s.index.candidates(sketch); !slices.Equal(got, []int64{class}) {
			t.Fatalf("the sketch of class %d finds %v", class, got)
		}
		entries -= int64(len(sketch.Keys()))
	}
	if entries != 0 {
		t.Fatalf("the index has %d entries more than the classes have keys", entries)
	}
}

func TestNoKeyCollectsATemplatesPages(t *testing.T) {
	const pages = 300
	withServer(t, pages, func(s *Server) {
		s.index.capacity = 50
		for i := range int64(pages) {
			if s.Add(i+1, documentOf(testweb.Prose("template", 300)+" "+testweb.Prose(i, 60))) {
				t.Errorf("page %d joined a class", i)
			}
		}
		if got := s.db.Int(`SELECT max(n) FROM (SELECT count(*) AS n FROM band GROUP BY key)`); got != classesPerKey {
			t.Errorf("the fullest key has %d classes, want %d", got, classesPerKey)
		}
	})
}

func TestAClearedIndexStaysEmptyAfterARestart(t *testing.T) {
	withServer(t, 1, func(s *Server) {
		doc := documentOf(testweb.Prose(1, 100))
		s.Add(1, doc)
		s.ClearIndex()
		if got := openNearIndex(s.db).candidates(doc.Sketch); len(got) > 0 {
			t.Errorf("it finds the classes %v", got)
		}
	})
}
