package crawler

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

const day = 24 * time.Hour

func TestMain(m *testing.M) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		_ = os.Unsetenv(name)
		_ = os.Unsetenv(strings.ToLower(name))
	}
	os.Exit(m.Run())
}

// world is a crawl of virtual hosts on a simulated clock, with real HTTP and SQLite.
type world struct {
	t       testing.TB
	network *testweb.Network
	site    *testweb.Site // at http://a.test
	opts    Options
	log     lockedBuffer
}

// inWorld runs a test on a simulated clock, and then verifies the crawl's invariants.
func inWorld(t *testing.T, test func(w *world)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		test(w)
		w.verify()
	})
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it makes many visits, which are slow under the race detector")
	}
}

func newWorld(tb testing.TB) *world {
	tb.Helper()
	w := &world{t: tb, network: testweb.NewNetwork(tb)}
	w.site = w.network.Site("a.test")
	dir := tb.TempDir()
	w.opts = Options{
		Setup: Setup{
			Database: filepath.Join(dir, "crawl.db"), ConfigFile: filepath.Join(dir, "tiercel.yaml"),
			Logger: slog.New(slog.NewTextHandler(&w.log, nil)),
		},
		network:      fetch.Options{Dial: w.network.Dial},
		pollInterval: time.Hour,
	}
	w.configure()
	return w
}

// configure replaces the config file by lines of YAML.
func (w *world) configure(lines ...string) {
	w.t.Helper()
	if err := os.WriteFile(w.opts.ConfigFile, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

// url expands a path on the first site.
func (w *world) url(path string) string {
	if strings.HasPrefix(path, "/") {
		return w.site.URL(path)
	}
	return path
}

func (w *world) try(change func(*Options), seeds ...string) (Progress, error) {
	opts := w.opts
	for _, seed := range seeds {
		opts.Seeds = append(opts.Seeds, w.url(seed))
	}
	change(&opts)
	return Crawl(w.t.Context(), opts)
}

func (w *world) crawlWith(change func(*Options), seeds ...string) Progress {
	w.t.Helper()
	progress, err := w.try(change, seeds...)
	if err != nil {
		w.t.Fatal(err)
	}
	return progress
}

func (w *world) crawl(seeds ...string) Progress {
	w.t.Helper()
	return w.crawlWith(func(*Options) {}, seeds...)
}

// refresh fetches every page again, a minute later.
func (w *world) refresh() {
	w.t.Helper()
	time.Sleep(time.Minute)
	w.crawlWith(func(o *Options) { o.Refresh = true })
}

// watch crawls in the background until stop is called.
func (w *world) watch(seeds ...string) (stop func()) {
	opts := w.opts
	opts.Watch = true
	for _, seed := range seeds {
		opts.Seeds = append(opts.Seeds, w.url(seed))
	}
	ctx, cancel := context.WithCancel(w.t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if _, err := Crawl(ctx, opts); err != nil {
			w.t.Error(err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	w.t.Cleanup(stop)
	return stop
}

func (w *world) withDB(use func(*storage.DB)) {
	w.t.Helper()
	db, err := storage.Open(w.t.Context(), w.opts.Database)
	if err != nil {
		w.t.Fatal(err)
	}
	defer db.Close()
	use(db)
}

// column returns a query's one column, without the first site's origin.
func (w *world) column(query string, args ...any) (values []string) {
	w.t.Helper()
	w.withDB(func(db *storage.DB) {
		for row, err := range db.Query(w.t.Context(), query, args...) {
			var value sql.NullString
			if err == nil {
				err = row.Scan(&value)
			}
			if err != nil {
				w.t.Fatal(err)
			}
			values = append(values, strings.ReplaceAll(value.String, w.site.URL(""), ""))
		}
	})
	return values
}

func (w *world) number(query string, args ...any) (n float64) {
	w.t.Helper()
	if _, err := fmt.Sscan(w.column(query, args...)[0], &n); err != nil {
		w.t.Fatalf("%s: %v", query, err)
	}
	return n
}

// want checks a query's one column, in any order.
func (w *world) want(query string, want ...string) {
	w.t.Helper()
	sorted := cmpopts.SortSlices(func(a, b string) bool { return a < b })
	if diff := cmp.Diff(want, w.column(query), sorted, cmpopts.EquateEmpty()); diff != "" {
		w.t.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

func (w *world) wantDocuments(want ...string) {
	w.t.Helper()
	w.want(`SELECT url FROM documents`, want...)
}

// wantPage checks a page's state, and that its reason holds some words.
func (w *world) wantPage(path, state, reason string) {
	w.t.Helper()
	got := w.column(`SELECT state || ': ' || ifnull(reason, '') FROM pages WHERE url = ?`, w.url(path))
	if len(got) != 1 || !strings.HasPrefix(got[0], state+":") || !strings.Contains(got[0], reason) {
		w.t.Errorf("%s is %q, want %s with %q", path, got, state, reason)
	}
}

func (w *world) field(path, column string) string {
	w.t.Helper()
	return strings.Join(w.column(`SELECT `+column+` FROM pages WHERE url = ?`, w.url(path)), ",")
}

func (w *world) wantField(path, column, want string) {
	w.t.Helper()
	if got := w.field(path, column); got != want {
		w.t.Errorf("%s of %s = %q, want %q", column, path, got, want)
	}
}

func (w *world) wantHits(path string, least, most int) {
	w.t.Helper()
	if got := len(w.site.Hits(path)); got < least || got > most {
		w.t.Errorf("%d requests for %s, want %d to %d", got, path, least, most)
	}
}

func (w *world) verify() {
	w.t.Helper()
	w.withDB(func(db *storage.DB) {
		if problems, err := db.Check(w.t.Context()); err != nil || len(problems) > 0 {
			w.t.Errorf("the crawl is not sound: %v\n%s", err, strings.Join(problems, "\n"))
		}
	})
}

// articles serves a different article at each path.
func (w *world) articles(paths ...string) {
	for _, path := range paths {
		w.site.Set(path, testweb.Article(path))
	}
}

func numbered(format string, n int) []string {
	paths := make([]string, n)
	for i := range paths {
		paths[i] = fmt.Sprintf(format, i)
	}
	return paths
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
