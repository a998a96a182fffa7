package export

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

// fixture is a site, its crawl, and an Exporter for that.
type fixture struct {
	Exporter
	*testweb.Site
	t        *testing.T
	path     string
	warnings strings.Builder
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	f := &fixture{Site: testweb.NewSite(t), t: t, path: filepath.Join(t.TempDir(), "crawl.db")}
	f.Log = slog.New(slog.NewTextHandler(&f.warnings, nil))
	return f
}

// crawled returns the crawl of a home page that links to /a, to a copy of that, and to a noindex page.
func crawled(t *testing.T) *fixture {
	t.Helper()
	f := newFixture(t)
	f.Set("/", testweb.Article("home", "/a", "/hidden", "/missing"))
	f.Set("/a", testweb.Article("a", "/copy"))
	f.Set("/copy", testweb.Article("a", "/copy"))
	f.Set("/hidden", testweb.Article("hidden").WithHead(`<meta name="robots" content="noindex">`))
	f.crawl("pagerank.damping=0.01") // so that the copy does not win on rank
	return f
}

// crawl fetches every page, again if need be.
func (f *fixture) crawl(settings ...string) {
	f.t.Helper()
	_, err := crawler.Crawl(f.t.Context(), crawler.Options{
		Setup: crawler.Setup{Database: f.path, Set: append(settings, "fetch.delay=0s")},
		Seeds: []string{f.URL("/")}, Refresh: true,
	})
	expect.NoError(f.t, err)
	if f.DB == nil {
		f.DB, err = storage.Open(f.t.Context(), f.path)
		expect.NoError(f.t, err)
		f.t.Cleanup(func() { expect.NoError(f.t, f.DB.Close()) })
	}
}

func (f *fixture) query(statement string, layout Layout) string {
	f.t.Helper()
	var out strings.Builder
	_, err := f.Query(f.t.Context(), &out, statement, layout)
	expect.NoError(f.t, err)
	return out.String()
}

func decodeLines[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		var value T
		expect.NoError(t, json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	expect.NoError(t, err)
	return string(content)
}

func TestWriteFileCompressesByName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows.jsonl.GZ")
	expect.NoError(t, WriteFile(path, func(out io.Writer) error {
		_, err := io.WriteString(out, "rows")
		return err
	}))
	unzipped, err := gzip.NewReader(strings.NewReader(readFile(t, path)))
	expect.NoError(t, err)
	content, err := io.ReadAll(unzipped)
	expect.NoError(t, err)
	wantEqual(t, string(content), "rows")
}
