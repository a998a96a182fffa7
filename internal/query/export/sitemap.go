package export

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/atomicfile"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// The limits of the sitemap protocol.
const (
	sitemapURLs    = 50_000
	sitemapBytes   = 50 << 20
	sitemapURLSize = 2047
)

// Sitemap says where a sitemap goes.
type Sitemap struct {
	// Path is its file. If one file cannot hold it, this is the index of
	// numbered files beside it.
	Path string
	// Out takes it if Path is empty.
	Out io.Writer
	// Base, unless empty, is the URL of the folder that will serve it. By the
	// protocol, it then lists only the URLs under that.
	Base string
}

// Sitemap writes a sitemap of the documents, and returns their number.
func (e Exporter) Sitemap(ctx context.Context, to Sitemap) (count int, err error) {
	w := sitemapWriter{Sitemap: to}
	defer w.discard()
	var (
		tooLong, foreign      int
		address, lastModified string
		changedAt             int64
	)
	for err := range scan.Into(ctx, e.DB, `
		SELECT p.url, ifnull(p.changed_at, 0), ifnull((SELECT last_modified FROM _responses WHERE page = p.id), '')
		FROM _pages p CROSS JOIN _documents d ON d.page = p.id
		WHERE substr(p.url, 1, length(?1)) = ?1 ORDER BY p.url`, []any{to.Base}, &address, &changedAt, &lastModified) {
		if err != nil {
			return count, err
		}
		if len(address) > sitemapURLSize {
			tooLong++
			continue
		}
		w.Base = cmp.Or(w.Base, weburl.Origin(address)+"/")
		if !strings.HasPrefix(address, w.Base) {
			foreign++
		}
		if err := w.add(sitemapEntry("url", address, modified(changedAt, lastModified))); err != nil {
			return count, err
		}
		count++
	}
	if count == 0 && to.Base != "" {
		return 0, fmt.Errorf("there is no document under %s", to.Base)
	}
	if tooLong > 0 {
		e.Log.Warn(fmt.Sprintf("left out %s of more than %d characters, which a sitemap cannot list",
			term.Count(tooLong, "URL", "URLs"), sitemapURLSize))
	}
	if foreign > 0 {
		e.Log.Warn("the sitemap spans several sites, and search engines take only one from each; choose it with --base-url")
	}
	return count, w.finish()
}

// modified prefers a change that the crawl saw to the server's word.
func modified(changedAt int64, lastModified string) time.Time {
	if changedAt != 0 {
		return time.UnixMilli(changedAt)
	}
	if claimed, err := http.ParseTime(lastModified); err == nil && claimed.Unix() > 0 && claimed.Before(time.Now()) {
		return claimed
	}
	return time.Time{}
}

func sitemapEntry(element, address string, modified time.Time) string {
	entry := "<" + element + "><loc>" + html.EscapeString(address) + "</loc>"
	if !modified.IsZero() {
		entry += "<lastmod>" + modified.UTC().Format(time.RFC3339) + "</lastmod>"
	}
	return entry + "</" + element + ">\n"
}

func sitemapFile(root, entries string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>` + "\n" +
		"<" + root + ` xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + "\n" + entries + "</" + root + ">\n"
}

// sitemapWriter holds one file's entries, until it knows whether more files
// follow. Those wait in a folder of drafts, so that a failure leaves an earlier
// sitemap's files as they were.
type sitemapWriter struct {
	Sitemap
	entries strings.Builder
	urls    int
	drafts  string
	parts   []string
}

func (w *sitemapWriter) add(entry string) error {
	if w.urls == sitemapURLs || len(sitemapFile("urlset", ""))+w.entries.Len()+len(entry) > sitemapBytes {
		if err := w.writePart(); err != nil {
			return err
		}
	}
	w.entries.WriteString(entry)
	w.urls++
	return nil
}

func (w *sitemapWriter) writePart() (err error) {
	if w.Path == "" {
		return fmt.Errorf("one sitemap holds at most %s URLs and %d MiB; give --out, so that it can be split into files",
			term.Number(sitemapURLs), sitemapBytes>>20)
	}
	if w.drafts == "" {
		if w.drafts, err = atomicfile.MakeDraftFolder(w.Path); err != nil {
			return fmt.Errorf("cannot write %s: %w", w.Path, err)
		}
	}
	name := filepath.Base(w.Path)
	stem, _, _ := strings.Cut(name, ".")
	name = fmt.Sprintf("%s-%d%s", stem, len(w.parts)+1, name[len(stem):])
	w.parts = append(w.parts, name)
	content := sitemapFile("urlset", w.entries.String())
	w.entries.Reset()
	w.urls = 0
	return w.write(filepath.Join(w.drafts, name), content)
}

func (w *sitemapWriter) finish() error {
	if len(w.parts) == 0 {
		return w.write(w.Path, sitemapFile("urlset", w.entries.String()))
	}
	if err := w.writePart(); err != nil {
		return err
	}
	var index strings.Builder
	for _, name := range w.parts {
		if err := os.Rename(filepath.Join(w.drafts, name), filepath.Join(filepath.Dir(w.Path), name)); err != nil {
			return err
		}
		index.WriteString(sitemapEntry("sitemap", w.Base+url.PathEscape(name), time.Time{}))
	}
	return w.write(w.Path, sitemapFile("sitemapindex", index.String()))
}

func (w *sitemapWriter) discard() {
	if w.drafts != "" {
		_ = os.RemoveAll(w.drafts) // a later export sweeps up what is left
	}
}

func (w *sitemapWriter) write(path, content string) error {
	fill := func(out io.Writer) error {
		_, err := io.WriteString(out, content)
		return err
	}
	if path == "" {
		return fill(w.Out)
	}
	return WriteFile(path, fill)
}
