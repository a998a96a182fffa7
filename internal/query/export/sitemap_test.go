package export

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

type listed struct {
	Loc     string `xml:"loc"`
	Lastmod string `xml:"lastmod"`
}

func parseSitemap(t *testing.T, text, root string) []listed {
	t.Helper()
	var file struct {
		XMLName xml.Name
		Entries []listed `xml:",any"`
	}
	expect.NoError(t, xml.Unmarshal([]byte(text), &file))
	wantEqual(t, file.XMLName, xml.Name{Space: "http://www.sitemaps.org/schemas/sitemap/0.9", Local: root})
	return file.Entries
}

func (f *fixture) sitemap(base string) []listed {
	f.t.Helper()
	var out strings.Builder
	_, err := f.Sitemap(f.t.Context(), Sitemap{Out: &out, Base: base})
	expect.NoError(f.t, err)
	return parseSitemap(f.t, out.String(), "urlset")
}

func TestSitemapListsTheDocuments(t *testing.T) {
	f := crawled(t)
	wantEqual(t, f.sitemap(""), []listed{{Loc: f.URL("/")}, {Loc: f.URL("/a")}})
}

func TestSitemapUnderABase(t *testing.T) {
	const path = "/docs/a?b=1&c=2"
	f := newFixture(t)
	f.Set("/", testweb.Article("home", path))
	f.Set(path, testweb.Reply{Body: testweb.Article("a").String(), Header: http.Header{"Last-Modified": {"Tue, 02 Jan 2024 03:04:05 GMT"}}})
	f.crawl()
	wantEqual(t, f.sitemap(f.URL("/docs/")), []listed{{f.URL(path), "2024-01-02T03:04:05Z"}})
	_, err := f.Sitemap(t.Context(), Sitemap{Out: io.Discard, Base: f.URL("/other/")})
	expect.Error(t, err, "no document under")
}

// fill adds entries whose URLs have at least the given size.
func fill(w *sitemapWriter, count, size int) error {
	padding := strings.Repeat("a", size)
	for i := range count {
		if err := w.add(sitemapEntry("url", fmt.Sprint("http://a.test/", padding, i), time.Time{})); err != nil {
			return err
		}
	}
	return nil
}

func TestSitemapSplitsAtTheLimitsOfTheProtocol(t *testing.T) {
	for name, test := range map[string]struct{ urls, size, parts int }{
		"just fits": {50_000, 1, 0}, "one URL more": {50_001, 1, 2}, "over 50 MiB": {27_000, 2000, 2},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && test.size > 1 {
				t.Skip("it writes large files")
			}
			dir := t.TempDir()
			w := sitemapWriter{Sitemap: Sitemap{Path: filepath.Join(dir, "map.xml"), Base: "http://a.test/"}}
			expect.NoError(t, fill(&w, test.urls, test.size))
			expect.NoError(t, w.finish())
			w.discard()

			files := []string{"map.xml"}
			if test.parts > 0 {
				files = []string{"map-1.xml", "map-2.xml"}
				wantEqual(t, parseSitemap(t, readFile(t, w.Path), "sitemapindex"),
					[]listed{{Loc: w.Base + files[0]}, {Loc: w.Base + files[1]}})
			}
			total := 0
			for _, name := range files {
				text := readFile(t, filepath.Join(dir, name))
				urls := strings.Count(text, "<url>")
				if total += urls; urls > 50_000 || len(text) > 52_428_800 || !strings.HasSuffix(text, "</urlset>\n") {
					t.Errorf("%s has %d URLs in %d bytes, or is cut short", name, urls, len(text))
				}
			}
			wantEqual(t, total, test.urls)
			wantEqual(t, countEntries(t, dir), 1+test.parts)
		})
	}
}

func countEntries(t *testing.T, dir string) int {
	t.Helper()
	entries, err := os.ReadDir(dir)
	expect.NoError(t, err)
	return len(entries)
}

func TestUnfinishedSitemapLeavesNoPart(t *testing.T) {
	dir := t.TempDir()
	w := sitemapWriter{Sitemap: Sitemap{Path: filepath.Join(dir, "map.xml")}}
	expect.NoError(t, fill(&w, sitemapURLs+1, 1))
	w.discard()
	wantEqual(t, countEntries(t, dir), 0)
}

func TestLargeSitemapNeedsAFile(t *testing.T) {
	expect.Error(t, fill(&sitemapWriter{Sitemap: Sitemap{Out: io.Discard}}, sitemapURLs+1, 1), "give --out")
}
