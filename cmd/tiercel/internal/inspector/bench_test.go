package inspector

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

// largeSite is a generated site with a menu on every page. That gives the
// costliest case: a page, a copy and a broken link that all others link to.
func largeSite(b *testing.B, pages int) (seed string) {
	b.Helper()
	site := testweb.Generated{Pages: pages, Links: 4}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.ServeHTTP(w, r)
		_, _ = io.WriteString(w, `<nav><a href="/0">Home</a> <a href="/17">About</a> <a href="/imprint">Imprint</a></nav>`)
	}))
	b.Cleanup(server.Close)
	return server.URL + "/0"
}

func crawlOptions(database, seed string) crawler.Options {
	return crawler.Options{
		Setup: crawler.Setup{Database: database, Set: []string{"fetch.delay=0s", "fetch.per_host=16"}},
		Seeds: []string{seed},
	}
}

// benchScreens returns a name and an address for each screen of a crawl of largeSite.
func benchScreens() [][2]string {
	words := strings.Fields(testweb.Prose("words", 400))
	wordOf := func(length int) string {
		for _, word := range words {
			if len(word) == length && !strings.HasSuffix(word, ".") {
				return word
			}
		}
		return ""
	}
	return [][2]string{
		{"overview", "/"},
		{"metrics", "/metrics"},
		{"pages", "/pages"},
		{"pages-deep", "/pages?from=50000"},
		{"pages-by-text", "/pages?text=777"},
		{"pages-errors", "/pages?state=error"},
		{"pages-documents", "/pages?role=document"},
		{"pages-copies", "/pages?role=copy&order=url"},
		{"page", "/page?url=/5000"},
		{"page-linked-by-all", "/page?url=/0"},
		{"classes", "/classes"},
		{"class", "/class?url=/17"},
		{"audit", "/audit"},
		{"audit-broken-links", "/audit/broken_links"},
		{"audit-links-to-copies", "/audit/links_to_copies"},
		{"hosts", "/hosts"},
		{"search-rare", "/search?q=" + wordOf(6)},
		{"search-in-half", "/search?q=" + wordOf(2)},
		{"search-phrase", "/search?q=" + url.QueryEscape(`"ba ko"`)},
		{"search-question", "/search?q=" + url.QueryEscape("how do I "+strings.Join(words[:8], " ")+" with the "+strings.Join(words[8:15], " "))},
	}
}

// largeCrawl returns a crawl of 100,000 pages of largeSite that has never been searched.
// If TIERCEL_BENCH_DB names a file, the crawl is kept there for another run, and this is a copy.
func largeCrawl(b *testing.B) (database string) {
	b.Helper()
	database = filepath.Join(b.TempDir(), "large.db")
	kept := cmp.Or(os.Getenv("TIERCEL_BENCH_DB"), database)
	if _, err := os.Stat(kept); err != nil {
		if _, err := crawler.Crawl(b.Context(), crawlOptions(kept, largeSite(b, 100_000))); err != nil {
			b.Fatal(err)
		}
	}
	if kept != database {
		content, err := os.ReadFile(kept)
		if err := cmp.Or(err, os.WriteFile(database, content, 0o600)); err != nil {
			b.Fatal(err)
		}
	}
	return database
}

func searchOnce(b *testing.B, database string) {
	b.Helper()
	db, err := storage.Open(b.Context(), database)
	if err != nil {
		b.Fatal(err)
	}
	matches, err := db.Search(b.Context(), "ba", 1, 0)
	if err := cmp.Or(err, db.Close()); err != nil || len(matches) != 1 {
		b.Fatal(len(matches), err)
	}
}

// BenchmarkFirstSearch times the search that builds the index of largeCrawl.
func BenchmarkFirstSearch(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		database := largeCrawl(b)
		b.StartTimer()
		searchOnce(b, database)
	}
}

// BenchmarkScreens loads each screen on largeCrawl. ns/op is the time until it
// is complete in a new inspector; ms-first is that to the first answer, which
// may say that it is counting, and ms-again that of a reload.
func BenchmarkScreens(b *testing.B) {
	database := largeCrawl(b)
	searchOnce(b, database)
	for _, screen := range benchScreens() {
		b.Run(screen[0], func(b *testing.B) {
			var first, complete, again time.Duration
			for b.Loop() {
				handler, start := inspect(b, database, Access{}), time.Now()
				answer := send(handler, get(screen[1]))
				if first += time.Since(start); isIncomplete(answer) {
					answer = load(handler, screen[1])
				}
				if complete += time.Since(start); answer.Code != http.StatusOK {
					b.Fatalf("status %d: %s", answer.Code, answer.Body)
				}
				start = time.Now()
				send(handler, get(screen[1]))
				again += time.Since(start)
			}
			b.ReportMetric(float64(complete)/float64(b.N), "ns/op")
			b.ReportMetric(1000*first.Seconds()/float64(b.N), "ms-first")
			b.ReportMetric(1000*again.Seconds()/float64(b.N), "ms-again")
		})
	}
}

// BenchmarkCrawlWhileInspected crawls 100,000 pages alone, and beside a visitor
// who loads five screens a second. Searches are apart, as they keep an index up.
// The longest stall is the longest time in which the count of pages stood still.
func BenchmarkCrawlWhileInspected(b *testing.B) {
	screens := benchScreens()
	firstSearch := slices.IndexFunc(screens, func(screen [2]string) bool { return strings.HasPrefix(screen[0], "search") })
	for _, visit := range []struct {
		name    string
		screens [][2]string
	}{{"alone", nil}, {"browsed", screens[:firstSearch]}, {"searched", screens[firstSearch:]}} {
		b.Run(visit.name, func(b *testing.B) {
			for b.Loop() {
				opts := crawlOptions(filepath.Join(b.TempDir(), "large.db"), largeSite(b, 100_000))
				var (
					visitor sync.WaitGroup
					stall   time.Duration
					last    crawler.Progress
				)
				done := make(chan struct{})
				arrive := sync.OnceFunc(func() { visitor.Go(func() { browse(b, opts.Database, visit.screens, done) }) })
				opts.Progress = func(p crawler.Progress) {
					if visit.screens != nil {
						arrive()
					}
					if p.Fetched > last.Fetched {
						stall, last = max(stall, p.Elapsed-last.Elapsed), p
					}
				}
				_, err := crawler.Crawl(b.Context(), opts)
				close(done)
				visitor.Wait()
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(last.Fetched)/last.Elapsed.Seconds(), "pages/s")
				b.ReportMetric(float64(stall.Milliseconds()), "ms-longest-stall")
			}
		})
	}
}

func browse(b *testing.B, database string, screens [][2]string, done <-chan struct{}) {
	b.Helper()
	handler := inspect(b, database, Access{})
	for i := 0; ; i++ {
		select {
		case <-done:
			return
		case <-time.After(200 * time.Millisecond):
		}
		if answer := send(handler, get(screens[i%len(screens)][1])); answer.Code == http.StatusInternalServerError {
			b.Errorf("%s: %s", screens[i%len(screens)][0], answer.Body)
		}
	}
}
