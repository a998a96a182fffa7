// Package reporttest makes real crawls of sites on loopback, for the tests of what reads them.
package reporttest

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Crawl is a site and the database of its crawl.
type Crawl struct {
	*testweb.Site
	Setup crawler.Setup
	// DB is open from the first Run until the test ends.
	DB *storage.DB

	tb testing.TB
}

// New returns an empty site that has not been crawled. Settings are key=value.
func New(tb testing.TB, settings ...string) *Crawl {
	tb.Helper()
	return &Crawl{Site: testweb.NewSite(tb), tb: tb, Setup: crawler.Setup{
		Database: filepath.Join(tb.TempDir(), "crawl.db"),
		Set:      append([]string{"fetch.delay=0s", "fetch.per_host=1", "fetch.retries=0"}, settings...),
	}}
}

// Run crawls from the site's root.
func (c *Crawl) Run(opts crawler.Options) {
	c.tb.Helper()
	opts.Setup, opts.Seeds = c.Setup, []string{c.URL("/")}
	_, err := crawler.Crawl(c.tb.Context(), opts)
	expect.NoError(c.tb, err)
	if c.DB == nil {
		c.DB, err = storage.Open(c.tb.Context(), c.Setup.Database)
		expect.NoError(c.tb, err)
		c.tb.Cleanup(func() { expect.NoError(c.tb, c.DB.Close()) })
	}
}

// Hold keeps the database as a running crawl with these workers would, until release is called.
func (c *Crawl) Hold(workers ...storage.Worker) (release func()) {
	c.tb.Helper()
	settings, err := config.Load(config.Source{Set: c.Setup.Set})
	expect.NoError(c.tb, err)
	writer, err := storage.NewWriter(c.tb.Context(), c.Setup.Database, settings)
	expect.NoError(c.tb, err)
	expect.NoError(c.tb, writer.Reconfigure(settings))
	expect.NoError(c.tb, writer.RecordWorkers(workers))
	return func() { expect.NoError(c.tb, writer.Close()) }
}

// Local takes the site's origin out of a text.
func (c *Crawl) Local(text string) string { return strings.ReplaceAll(text, c.URL(""), "") }

// Sample returns a crawl with one of nearly everything, after a refresh in which /news changed.
//
// /first is fetched before its copy /best, which many pages link to and which
// takes over. /reprint is a near copy of /story.
func Sample(tb testing.TB) *Crawl {
	tb.Helper()
	c := New(tb)
	home := testweb.Article("home", "/first", "/story", "/reprint", "/twin-1", "/twin-2", "/hidden", "/private", "/photo",
		"/hop-1", "/moved", "/bad-tag", "/dead-tag", "/other-tag", "http://elsewhere.test/")
	home.After = `<nav><a href="/news">The news</a> <a href="/gone">Old offer</a></nav>`
	reprint := testweb.Article("story")
	reprint.Text += "</p><p>Reprinted with permission."
	twin := func(topic string) testweb.Page {
		page := testweb.Article(topic, "/best")
		page.Title = "Twins"
		return page
	}
	declaring := func(url string) testweb.Page {
		return testweb.Article(url, "/best").WithHead(`<link rel="canonical" href="` + url + `">`)
	}
	news := func(price string) testweb.Page {
		return testweb.Page{Title: "News", Text: testweb.Prose("news", 100) + "</p><p>A falcon costs " + price + " crowns today."}
	}
	for path, handler := range map[string]http.Handler{
		"/robots.txt":  testweb.Reply{Type: "text/plain", Body: "User-agent: *\nDisallow: /private\n"},
		"/sitemap.xml": sitemap(c.URL("/"), c.URL("/story"), c.URL("/orphan")),
		"/":            home,
		"/first":       testweb.Article("copied"),
		"/best":        testweb.Article("copied"),
		"/story":       testweb.Article("story", "/best", "/gone", "/"),
		"/reprint":     reprint,
		"/news":        news("ten"),
		"/twin-1":      twin("one"),
		"/twin-2":      twin("two"),
		"/hidden":      testweb.Article("hidden", "/best").WithHead(`<meta name="robots" content="noindex">`),
		"/photo":       testweb.Reply{Type: "image/png", Body: "\x89PNG\r\n\x1a\n"},
		"/hop-1":       testweb.Redirect(http.StatusMovedPermanently, "/hop-2"),
		"/hop-2":       testweb.Redirect(http.StatusMovedPermanently, "/story"),
		"/moved":       testweb.Redirect(http.StatusFound, "/gone"),
		"/bad-tag":     declaring("mailto:editor"),
		"/dead-tag":    declaring("/gone"),
		"/other-tag":   declaring("/story"),
		"/orphan":      testweb.Article("orphan"),
	} {
		c.Set(path, handler)
	}
	c.Run(crawler.Options{})
	c.Set("/news", news("twelve"))
	c.Run(crawler.Options{Refresh: true})
	return c
}

func sitemap(urls ...string) testweb.Reply {
	return testweb.Reply{Type: "application/xml", Body: "<urlset><url><loc>" + strings.Join(urls, "</loc></url><url><loc>") + "</loc></url></urlset>"}
}
