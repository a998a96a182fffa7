package crawler

import (
	"net/http"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func (w *world) remove(seed string) (done bool) {
	w.t.Helper()
	return must(RemoveSeeds(w.t.Context(), w.opts.Setup, []string{w.url(seed)}))(w.t)
}

func TestRemovingASeedDropsWhatOnlyItLedTo(t *testing.T) {
	inWorld(t, func(w *world) {
		other := w.network.Site("b.test")
		other.Set("/", testweb.Article("b", "/x"))
		other.Set("/x", testweb.Article("bx"))
		other.Set("/sitemap.xml", testweb.Reply{Body: "<urlset><url><loc>http://b.test/listed</loc></url></urlset>"})
		other.Set("/listed", testweb.Article("listed"))
		w.articles("/shared", "/own", "/deep")
		w.site.Set("/", testweb.Article("home", "/shared", "/linked", "http://b.test/x"))
		w.site.Set("/linked", testweb.Article("linked", "/deep"))
		w.site.Set("/blog", testweb.Article("blog", "/shared", "/own"))
		w.crawl("/", "/blog", "/linked", "http://b.test/")

		if _, err := RemoveSeeds(w.t.Context(), w.opts.Setup, []string{w.url("/blog"), w.url("/own")}); err == nil {
			t.Error("removing what is no seed did not fail")
		}
		w.wantNews(func() { w.remove("/blog") }, "removed /blog", "removed /own")
		w.wantNews(func() { w.remove("/linked") })
		w.wantField("/deep", "depth", "2")

		stop := w.watch()
		time.Sleep(time.Second)
		if w.remove("http://b.test/") {
			t.Error("the removal was not left to the running crawl")
		}
		w.want(`SELECT url FROM seeds`, "/")
		stop()
		requests := len(other.Hits())
		w.refresh()
		w.wantDocuments("/", "/shared", "/linked", "/deep")
		w.wantPage("http://b.test/x", "external", "outside the crawl")
		if n := len(other.Hits()) - requests; n > 0 {
			t.Errorf("the removed site got %d requests", n)
		}

		w.wantNews(func() { w.crawl("http://b.test/") }, "added http://b.test/", "added http://b.test/x", "added http://b.test/listed")
	})
}

func TestUnlinkedPagesLeaveOnlyIfAsked(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/a", "/far", "/v1"))
		w.site.Set("/a", testweb.Article("a", "/far"))
		w.site.Set("/far", testweb.Article("far"))
		w.site.Set("/v1", testweb.Article("v1", "/v1/x"))
		w.site.Set("/v1/x", testweb.Article("x", "/v1"))
		w.crawl("/")
		w.site.Set("/", testweb.Article("home", "/a"))
		w.wantNews(w.refresh)
		w.wantField("/far", "depth || ' ' || found_on", "2 /a")

		w.configure("scope.keep_unlinked: false")
		w.wantNews(func() { w.crawl() }, "removed /v1", "removed /v1/x")
		w.site.Set("/", http.NotFoundHandler())
		w.wantNews(w.refresh, "removed /")
		w.site.Set("/", testweb.Article("home", "/a", "/v1"))
		w.wantNews(w.refresh, "added /", "added /v1", "added /v1/x")
	})
}

func TestANoticeOnTheFrontPageUnlinksNothing(t *testing.T) {
	for name, c := range map[string]struct {
		notice http.Handler
		end    func(*world)
	}{
		"until the hold runs out": {testweb.Article("notice"), func(w *world) { time.Sleep(3 * day); w.crawl() }},
		"until it is accepted":    {testweb.Redirect(http.StatusFound, "/0"), func(w *world) { w.crawlWith(func(o *Options) { o.AcceptOutages = true }) }},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.crawlCorpus(11, "scope.keep_unlinked: false")
				w.site.Set("/", c.notice)
				for range 3 {
					w.refresh()
					w.want(`SELECT url FROM documents WHERE url LIKE '%/5'`, "/5")
				}
				c.end(w)
				w.want(`SELECT url FROM documents WHERE url LIKE '%/5'`)
			})
		})
	}
}

func TestOneBadAnswerOfAHubUnlinksNothing(t *testing.T) {
	for name, bad := range map[string]http.Handler{"gone": http.NotFoundHandler(), "without its links": testweb.Article("notice")} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				section, others := numbered("/section/%d", 5), numbered("/%d", 8)
				w.configure("scope.keep_unlinked: false")
				w.articles(append(section, others...)...)
				w.site.Set("/hub", testweb.Article("hub", section...))
				w.site.Set("/", testweb.Article("home", append(others, "/hub")...))
				w.crawl("/")
				w.site.Set("/hub", bad)
				w.refresh()
				w.want(`SELECT url FROM documents WHERE url LIKE '%/section/%'`, section...)
				w.refresh()
				w.refresh()
				w.want(`SELECT url FROM documents WHERE url LIKE '%/section/%'`)
			})
		})
	}
}

func TestASeedsTemporaryRedirectLendsTheScope(t *testing.T) {
	inWorld(t, func(w *world) {
		parking := w.network.Site("parking.test")
		parking.Set("/", testweb.Article("for sale", "/ad"))
		parking.Set("/ad", testweb.Article("ad"))
		park := func() { w.site.Set("/", testweb.Redirect(http.StatusFound, parking.URL("/"))) }
		park()
		w.crawl("/")
		w.wantDocuments(parking.URL("/"), parking.URL("/ad"))

		w.articles("/")
		w.refresh()
		w.wantDocuments("/")

		requests := len(parking.Hits())
		park()
		w.refresh()
		w.wantDocuments()
		if n := len(parking.Hits()) - requests; n > 0 {
			t.Errorf("the parking site got %d requests after the seed had had content", n)
		}
	})
}

func TestASiteThatASeedRedirectsToOutlastsItsMaintenancePage(t *testing.T) {
	for name, c := range map[string]struct{ pages, words int }{"a brief one": {3, 20}, "a long one, before a corpus": {12, 300}} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				shop, paths := w.network.Site("shop.test"), numbered("/%d", c.pages)
				shop.Set("/", testweb.Article("shop", paths...))
				for _, path := range paths {
					shop.Set(path, testweb.Article(path))
				}
				documents := prefixAll(shop.URL(""), append(paths, "/"))
				w.site.Set("/", detourTo(shop.URL("/")))
				w.crawl("/")
				w.later(pagesByPath{"/": testweb.Page{Text: testweb.Prose("maintenance", c.words), Links: []string{"/imprint"}}})
				w.wantDocuments(append(documents, "/")...)
				w.later(pagesByPath{"/": detourTo(shop.URL("/"))})
				w.later(nil)
				w.wantDocuments(documents...)
				w.want(`SELECT url FROM documents JOIN pages USING (url) WHERE next_fetch IS NULL UNION SELECT url FROM _failing_pages WHERE is_seed`)
				w.later(pagesByPath{"/": detourTo(shop.URL("/0"))})
				w.want(`SELECT count(*) FROM _seed_detour`, "1")
			})
		})
	}
}

func TestABriefFrontPageThatLeadsIntoItsSiteEndsADetour(t *testing.T) {
	inWorld(t, func(w *world) {
		parking, paths := w.network.Site("parking.test"), numbered("/%d", 3)
		parking.Set("/", testweb.Article("for sale"))
		w.site.Set("/", detourTo(parking.URL("/")))
		w.crawl("/")
		w.articles(paths...)
		w.later(pagesByPath{"/": testweb.Page{Text: "Welcome to our new site.", Links: paths}})
		w.wantDocuments(append(paths, "/")...)
	})
}

func TestASeedWithContentLendsNoScopeToAPageThatIsOnlyKept(t *testing.T) {
	inWorld(t, func(w *world) {
		other := w.network.Site("b.test")
		other.Set("/status", testweb.Article("status"))
		w.site.Set("/about", testweb.Article("about", other.URL("/status")))
		watchOf(w, pagesByPath{"/": testweb.Article("home", "/about")}, "scope.hosts: any")
		w.configure("scope.hosts: seeds")
		w.later(pagesByPath{"/": detourTo(other.URL("/status"))})
		w.want(`SELECT page FROM _seed_detour`)
	})
}
