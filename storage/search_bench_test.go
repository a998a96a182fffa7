package storage

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// BenchmarkSearch searches 100,000 documents of 200 words and 10 links each.
func BenchmarkSearch(b *testing.B) {
	urls := pageURLs(100_000)
	crawl := newTestCrawl(b, urls, "dedup.near=false")
	n := 0
	for batch := range slices.Chunk(urls, 1000) {
		var visits []*visit.Visit
		for _, url := range batch {
			n++
			links := []visit.Link{{URL: urls[0], Anchors: []string{"Home"}}}
			for i := range 9 {
				target := 1 + (n*7+i*9973)%(len(urls)-1)
				links = append(links, visit.Link{URL: urls[target], Anchors: []string{testweb.Prose(target, 3)}})
			}
			text := fmt.Sprintf("every page tenth%d rare%d %s", n%10, n%1000, testweb.Prose(url, 200))
			visits = append(visits, titledVisit(b, url, "Example: "+testweb.Prose(n, 4), text, links...))
		}
		crawl.record(visits...)
	}
	noError(b, crawl.update(func() { crawl.db.Exec(`UPDATE _page SET rank = 1000.0 / (1 + id * 7919 % 10007)`) }))
	began := time.Now()
	crawl.found("rare1")
	b.Logf("the first search, giving way to a writer, took %v", time.Since(began))

	for name, query := range map[string]string{
		"100 pages": "rare7", "10,000 pages": "tenth3", "every text": "every", "every title": "example", "phrase in every text": `"every page"`,
		"long question": "what is the " + testweb.Prose("question", 8) + " of every page, and how do I " + testweb.Prose("answer", 7) + "?",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if matches, err := crawl.reader.Search(b.Context(), query, 20, 0); err != nil || len(matches) != 20 {
					b.Fatal(len(matches), err)
				}
			}
		})
	}
}
