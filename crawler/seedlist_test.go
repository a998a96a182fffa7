package crawler

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

func movedTo(location string) testweb.Reply {
	return testweb.Reply{Status: http.StatusMovedPermanently, Header: http.Header{"Location": {location}}}
}

func (w *world) readNews(since time.Time) (news report.News) {
	w.withDB(func(db *storage.DB) { news = must(report.ReadNews(w.t.Context(), db, since))(w.t) })
	return news
}

func TestEachSeedKeepsToItsFolder(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/en/docs", movedTo("/en/docs/"))
		w.site.Set("/en/docs/", testweb.Article("docs", "/en/docs/a", "/en/shop", "/blog/1", "/blog/2"))
		w.site.Set("/sitemap.xml", w.sitemap(time.Time{}, "/en/docs/listed", "/en/shop"))
		w.articles("/en/docs/a", "/en/docs/listed", "/en/shop", "/blog/1", "/blog/2")
		other := w.network.Site("b.test")
		other.Set("/", testweb.Article("other", "/x/y"))
		other.Set("/x/y", testweb.Article("y"))
		w.configure("scope.hosts: folders")
		docs := []string{"/en/docs/", "/en/docs/a", "/en/docs/listed", other.URL("/"), other.URL("/x/y")}
		for range 2 {
			w.crawl("/en/docs", other.URL("/"))
			w.wantDocuments(docs...)
		}
		w.wantPage("/en/shop", "skipped", "scope.hosts")

		w.crawl("/blog/1")
		w.wantDocuments(append(docs, "/blog/1", "/blog/2")...)
		must(RemoveSeeds(w.t.Context(), w.opts.Setup, []string{w.url("/blog/1")}))(w.t)
		w.refresh()
		w.wantHits("/blog/2", 1, 1)
	})
}

func TestASeedThatHasLeftItsFileIsNamed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/a", "/b", "/c", "/d")
		crawlList := func(name string, paths ...string) {
			var list strings.Builder
			for _, path := range paths {
				list.WriteString(w.url(path) + "\n")
			}
			w.crawlWith(func(o *Options) {
				o.SeedFile, o.SeedList = filepath.Join(filepath.Dir(o.Database), name), strings.NewReader(list.String())
			})
		}
		crawlList("one.txt", "/a", "/b", "/c")
		crawlList("two.txt", "/d")
		w.crawl("/c") // which makes it a seed of its own
		crawlList("one.txt", "/a")
		w.wantLog("one.txt no longer has 1 seed that the crawl still has; remove it with: tiercel remove --db " + w.opts.Database + " " + w.url("/b") + `"`)
		must(RemoveSeeds(w.t.Context(), w.opts.Setup, []string{w.url("/b")}))(w.t)
		crawlList("one.txt", "/a")
		if n := strings.Count(w.log.String(), "no longer has"); n != 1 {
			t.Errorf("%d warnings:\n%s", n, w.log.String())
		}
	})
}

func TestSeedsShowWhatCameOfThem(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/a", "/missing"))
		w.articles("/a")
		w.network.Site("www.a.test").Set("/", movedTo(w.url("/")))
		w.network.Site("mirror.test").Set("/", testweb.Article("/a"))
		w.network.Site("moved.test").Set("/", movedTo("/gone"))
		w.network.Site("down.test").Set("/robots.txt", testweb.Reply{Status: http.StatusServiceUnavailable})
		list := []string{w.url("/"), "http://www.a.test/"}
		must(AddSeeds(w.t.Context(), w.opts.Setup, list, nil))(w.t)
		w.want(`SELECT state || ifnull(reason, '') || documents FROM seeds`, "queued0", "queued0")
		started := time.Now()
		w.crawl()
		w.crawl("http://mirror.test/", "http://moved.test/", "http://down.test/")
		w.want(`SELECT url || ' ' || state || ' ' || documents || ifnull(' ' || substr(reason, 1, 24), '') FROM seeds`,
			"/ ok 2", "http://www.a.test/ redirect 2", "http://mirror.test/ ok 0 it is a copy of http://a",
			"http://moved.test/ redirect 0 it redirects to http://m", "http://down.test/ blocked 0 robots.txt cannot be rea")
		news := w.readNews(started)
		if len(news.FailedSeeds) != 3 || news.Added != 2 || len(news.Reasons) == 0 {
			t.Errorf("the news is %+v", news)
		}

		time.Sleep(time.Second)
		started = time.Now()
		must(RemoveSeeds(w.t.Context(), w.opts.Setup, []string{"http://mirror.test/", "http://moved.test/", "http://down.test/"}))(w.t)
		w.crawl()
		news = w.readNews(started)
		if len(news.FailedSeeds)+len(news.Unreachable)+len(news.Reasons)+news.Added+news.Removed > 0 {
			t.Errorf("after they were removed, the news is %+v", news)
		}
		w.crawl()
		w.want(`SELECT count(*) FROM events WHERE type = 'site.recovered'`, "0")
	})
}

func TestAddMakesNoDatabaseForBadSeeds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "crawl.db")
	_, err := AddSeeds(t.Context(), Setup{Database: path}, []string{"no url"}, nil)
	if _, statErr := os.Stat(path); err == nil || statErr == nil {
		t.Errorf("it gave %v, and the file %v", err, statErr)
	}
}

func TestARemovedSiteIsNoLongerHeldOrPaused(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := w.linkedArticles(12)
		w.network.Site("b.test").Set("/", testweb.Article("other"))
		busy := w.network.Site("busy.test")
		busy.Set("/", testweb.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3000"}}})
		w.crawl("/", "http://b.test/", busy.URL("/"))
		for _, path := range append(paths, "/") {
			w.site.Set(path, testweb.Reply{Status: http.StatusNotFound})
		}
		w.refresh()
		if news := w.readNews(time.Time{}); len(news.Held) != 1 || len(news.Paused) != 1 {
			t.Fatalf("the news is %+v", news)
		}
		must(RemoveSeeds(w.t.Context(), w.opts.Setup, []string{w.url("/"), busy.URL("/")}))(w.t)
		if news := w.readNews(time.Time{}); len(news.Held)+len(news.Paused)+len(news.FailedSeeds) > 0 {
			t.Errorf("after they were removed, the news is %+v", news)
		}
	})
}
