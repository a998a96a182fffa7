package storage

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// testCrawl is a Writer that is fed visits directly.
type testCrawl struct {
	tb testing.TB
	*Writer
	reader *DB
}

func newTestCrawl(tb testing.TB, urls []string, settings ...string) *testCrawl {
	tb.Helper()
	loaded, err := config.Load(config.Source{Set: believingAll(settings)})
	noError(tb, err)
	path := filepath.Join(tb.TempDir(), "crawl.reader")
	w, err := NewWriter(tb.Context(), path, loaded)
	noError(tb, err)
	db, err := Open(tb.Context(), path)
	noError(tb, err)
	b := &testCrawl{tb, w, db}
	tb.Cleanup(func() { noError(tb, errors.Join(db.Close(), b.Close())) })

	noError(tb, w.update(w.queueOutdatedAnalyses))
	var list []seeds.Seed
	for _, url := range urls {
		list = append(list, seeds.Seed{URL: url})
	}
	noError(tb, w.AddSeeds(tb.Context(), slices.Values(list)))
	return b
}

// believingAll adds outage.hold=0, unless the settings give it, since a test makes only the visits that it wants.
func believingAll(settings []string) []string { return append([]string{"outage.hold=0"}, settings...) }

func noError(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func pageURLs(n int) []string {
	urls := make([]string, n)
	for i := range urls {
		urls[i] = fmt.Sprintf("http://a.test/%d", i)
	}
	return urls
}

func sketch(text string) dedup.Sketch { return dedup.NewSketch(dedup.Content{Body: []byte(text)}) }

func textVisit(tb testing.TB, url, text string) *visit.Visit {
	tb.Helper()
	// A frame of one raw block spares each visit an encoder.
	header := len(text)<<3 | 1
	frame := append([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, byte(header), byte(header >> 8), byte(header >> 16)}, text...)
	return &visit.Visit{
		URL: url, Started: time.Now(), Status: http.StatusOK, Header: http.Header{},
		Body: &visit.Body{Hash: visit.HashOfText(text), Packed: frame},
		Document: &visit.Document{
			Text: text, TextHash: visit.HashOfText(text),
			Fingerprint: dedup.FingerprintOf(text), Sketch: sketch(text),
		},
	}
}

func (b *testCrawl) record(visits ...*visit.Visit) {
	b.tb.Helper()
	_, err := b.Record(Batch{Visits: visits})
	noError(b.tb, err)
}

// canonicals maps each page with a class to its canonical.
func (b *testCrawl) canonicals() map[string]string {
	b.tb.Helper()
	canonicals := map[string]string{}
	for scan := range b.db.Rows(`SELECT url, canonical_url FROM pages WHERE class IS NOT NULL`) {
		var url, canonical string
		scan(&url, &canonical)
		canonicals[url] = canonical
	}
	noError(b.tb, b.db.Err())
	return canonicals
}

func (b *testCrawl) wantSound() {
	b.tb.Helper()
	problems, err := b.reader.Check(b.tb.Context())
	noError(b.tb, err)
	if len(problems) > 0 {
		b.tb.Fatal(strings.Join(problems, "\n"))
	}
}
