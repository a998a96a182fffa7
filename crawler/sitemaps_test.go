package crawler

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// sitemap lists paths, all with one lastmod unless that is zero.
func (w *world) sitemap(modified time.Time, paths ...string) testweb.Reply {
	var xml strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&xml, "<url><loc>%s</loc>", w.url(path))
		if !modified.IsZero() {
			fmt.Fprintf(&xml, "<lastmod>%s</lastmod>", modified.Format(time.RFC3339))
		}
		xml.WriteString("</url>")
	}
	return testweb.Reply{Type: "application/xml", Body: "<urlset>" + xml.String() + "</urlset>"}
}

func TestSitemapsAndFeedsFindUnlinkedPages(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/robots.txt", testweb.Reply{Body: "Sitemap: /index.xml\nSitemap: http://a.test/page"})
		w.site.Set("/index.xml", testweb.Reply{Body: "<sitemapindex><sitemap><loc>/cut.xml</loc></sitemap></sitemapindex>"})
		w.site.Set("/cut.xml", testweb.Reply{Body: "<urlset><url><loc>/a</loc></url><url><lo"})
		w.site.Set("/sitemap.xml", w.sitemap(time.Time{}, "/b", "/linked"))
		w.site.Set("/feed", testweb.Reply{Body: `<rss><channel><item><link>/c</link></item></channel></rss>`})
		w.site.Set("/", testweb.Article("home", "/step").WithHead(`<link rel=alternate type=application/rss+xml href=/feed>`))
		w.site.Set("/step", testweb.Article("step", "/linked"))
		w.articles("/a", "/b", "/c", "/linked", "/page")
		w.crawl("/")

		w.wantDocuments("/", "/step", "/a", "/b", "/c", "/linked")
		w.want(`SELECT url FROM pages WHERE kind = 'listing' AND state = 'ok' AND class IS NULL AND pagerank IS NULL`,
			"/index.xml", "/cut.xml", "/sitemap.xml", "/feed")
		w.want(`SELECT url FROM pages WHERE state = 'ok' AND reason IS NOT NULL`, "/cut.xml")
		w.wantPage("/page", "error", "not a sitemap")
		w.wantField("/linked", "depth", "2")
		w.wantField("/b", "depth", "")
	})
}

func TestAGuessedSitemapThatIsNoneLeavesNoTrace(t *testing.T) {
	for name, reply := range map[string]http.Handler{
		"missing": testweb.Reply{Status: 404}, "a page": testweb.Article("any"), "a redirect": testweb.Redirect(302, "/login"),
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.articles("/", "/login")
				w.site.Set("/sitemap.xml", reply)
				w.crawl("/")
				w.want(`SELECT url FROM pages UNION SELECT url FROM fetches`, "/")

				w.site.Set("/", testweb.Article("/", "/login"))
				w.refresh()
				w.wantDocuments("/", "/login")
			})
		})
	}
}

func TestASeedMayBeASitemapEvenIfSitemapsAreOff(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("scope.sitemaps: false", "scope.max_depth: 1")
		w.site.Set("/list.txt", testweb.Reply{Type: "text/plain", Body: w.url("/a") + "\r\n"})
		w.articles("/a")
		w.crawl("/list.txt")
		w.wantDocuments("/a")
		w.wantHits("/sitemap.xml", 0, 0)
	})
}

func TestALaterLastmodBringsAFetchForwardOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("layers.realtime.interval: 1m", "layers.pins: [{match: xml$, layer: realtime}, {match: ., layer: base}]")
		w.articles("/", "/a")
		w.site.Set("/sitemap.xml", w.sitemap(time.Now().Add(-day), "/a"))
		stop := w.watch("/")
		for i, modified := range []time.Duration{0, 10 * time.Hour} { // the second is a local time written as UTC
			time.Sleep(10 * time.Minute)
			w.site.Set("/sitemap.xml", w.sitemap(time.Now().Add(modified), "/a"))
			time.Sleep(10 * time.Minute)
			w.wantHits("/a", 2+i, 2+i)
		}
		stop()
	})
}

func TestAHostWhoseLastmodProvesFalseIsNoLongerBelieved(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("layers.realtime: {interval: 10m, min_interval: 10m}", "layers.pins: [{match: xml$, layer: realtime}]")
		paths := numbered("/%d", 50)
		w.articles(append(paths, "/")...)
		w.site.Set("/sitemap.xml", http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			w.sitemap(time.Now(), paths...).ServeHTTP(rw, r)
		}))
		w.crawlWith(func(o *Options) { o.Watch, o.For = true, 205*time.Minute }, "/")
		if refetches := len(w.site.Hits(paths...)) - len(paths); refetches < 8 || refetches > 70 {
			w.t.Errorf("%d refetches, where belief would have cost 1,000", refetches)
		}
	})
}

func TestRobotsMayNameASitemapOnAnotherHost(t *testing.T) {
	inWorld(t, func(w *world) {
		cdn, third := w.network.Site("cdn.test"), w.network.Site("third.test")
		w.site.Set("/robots.txt", testweb.Reply{Body: "Sitemap: http://cdn.test/index.xml"})
		cdn.Set("/index.xml", testweb.Reply{Body: `<sitemapindex><sitemap><loc>http://cdn.test/part.xml</loc></sitemap>
			<sitemap><loc>http://third.test/part.xml</loc></sitemap></sitemapindex>`})
		cdn.Set("/part.xml", w.sitemap(time.Time{}, "/a", "http://cdn.test/page"))
		w.articles("/", "/a")
		w.crawl("/")
		w.wantDocuments("/", "/a")
		if strays := append(third.Hits(), cdn.Hits("/page", "/sitemap.xml")...); len(strays) > 0 {
			w.t.Errorf("requests beyond the sitemap: %v", strays)
		}
	})
}

func TestAFeedIsReadThoughAPageLinksToItOutsideTheScope(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("scope.include: /news/")
		w.site.Set("/", testweb.Article("home", "/feed").WithHead(`<link rel=alternate type=application/rss+xml href=/feed>`))
		w.site.Set("/feed", testweb.Reply{Body: `<rss><channel><item><link>/news/1</link></item></channel></rss>`})
		w.articles("/news/1")
		w.crawl("/")
		w.wantDocuments("/", "/news/1")
	})
}

func TestADateAloneAndARedirectDoNotHideAChange(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("layers: {realtime.interval: 1h, daily.interval: 1w, pins: [{match: xml, layer: realtime}]}")
		midnight := time.Now()
		time.Sleep(8 * time.Hour)
		w.articles("/", "/a")
		w.site.Set("/moved", testweb.Redirect(301, "/a"))
		w.site.Set("/sitemap.xml", w.sitemap(midnight.Add(-day), "/moved"))
		w.crawl("/")

		time.Sleep(2 * time.Hour)
		w.site.Set("/a", testweb.Article("edited"))
		w.site.Set("/sitemap.xml", w.sitemap(midnight, "/moved"))
		w.crawl()
		w.wantField("/a", "change_count", "1")
	})
}

func TestASitemapThatIsCutShortOnceUnlinksNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := numbered("/%d", 8)
		whole := w.sitemap(time.Time{}, paths...)
		cut := whole
		cut.Body = whole.Body[:len(whole.Body)*3/4]
		w.articles(paths...)
		watchOf(w, pagesByPath{"/map.xml": whole}, "scope.keep_unlinked: false")
		w.wantNews(func() { w.later(pagesByPath{"/map.xml": cut}) })
		w.wantNews(func() { w.later(pagesByPath{"/map.xml": whole}) })
	})
}

func TestASitemapThatWasEmptyRecovers(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := numbered("/%d", 8)
		w.articles(paths...)
		watchOf(w, pagesByPath{"/map.xml": w.sitemap(time.Time{}, paths...)}, "scope.keep_unlinked: false")
		w.later(pagesByPath{"/map.xml": w.sitemap(time.Time{})})
		w.later(nil)
		w.later(pagesByPath{"/map.xml": w.sitemap(time.Time{}, paths...)})
		w.want(`SELECT type FROM events`, "page.failing", "page.recovered")
	})
}

func TestAnItemWithoutALinkCutsNoFeedShort(t *testing.T) {
	inWorld(t, func(w *world) {
		feed := func(first string) pagesByPath {
			return pagesByPath{"/feed": testweb.Reply{
				Type: "application/rss+xml", Body: "<rss><channel><item>" + first + "</item><item><link>/b</link></item></channel></rss>",
			}}
		}
		w.articles("/a", "/b")
		watchOf(w, feed("<link>/a</link>"), "scope.keep_unlinked: false")
		w.later(feed("<title>A note</title>"))
		w.want(`SELECT url FROM _failing_pages`)
	})
}

func TestASitemapThatIsNeverClosedMayShrinkWithoutFailing(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := numbered("/%d", 8)
		unclosed := func(paths []string) pagesByPath {
			listing := w.sitemap(time.Time{}, paths...)
			listing.Body = strings.TrimSuffix(listing.Body, "</urlset>")
			return pagesByPath{"/map.xml": listing}
		}
		w.articles(paths...)
		watchOf(w, unclosed(paths), "scope.keep_unlinked: false")
		w.later(unclosed(paths[1:]))
		w.want(`SELECT url FROM _failing_pages`)
	})
}
