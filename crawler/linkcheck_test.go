package crawler

import (
	"net/http"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

func withExtras(page testweb.Page, html string) testweb.Page {
	page.After = html
	return page
}

func TestExternalLinksAreJudgedPolitely(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("audit: {external: true}", "scope: {exclude: [/excluded]}",
			"fetch: {sites: [{host: a.test, headers: {X-Login: secret}}]}")
		other, down := w.network.Site("b.test"), w.network.Site("down.test")
		other.Set("/robots.txt", testweb.Reply{Type: "text/plain", Body: "User-agent: *\nDisallow: /private\nCrawl-delay: 5\n"})
		other.Set("/ok", testweb.Article("ok", "/deeper"))
		other.Set("/shy", testweb.Reply{Status: http.StatusForbidden})
		other.Set("/moved", testweb.Redirect(http.StatusMovedPermanently, "/gone"))
		other.Set("/to-private", testweb.Redirect(http.StatusFound, "/private"))
		other.Set("/get-only", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet {
				w.WriteHeader(http.StatusMethodNotAllowed)
			}
		}))
		down.Set("/robots.txt", testweb.Reply{Status: http.StatusInternalServerError})
		links := []string{"/out", "http://nowhere.test/", down.URL("/page")}
		for _, path := range []string{"/ok", "/shy", "/moved", "/gone", "/private", "/to-private", "/get-only", "/excluded"} {
			links = append(links, other.URL(path))
		}
		w.site.Set("/", testweb.Article("home", links...))
		w.site.Set("/out", testweb.Redirect(http.StatusFound, other.URL("/lost")))
		w.crawl("/")

		w.want(`SELECT target_url || ' ' || ifnull(status, 'none') FROM broken_external_links ORDER BY 1`,
			"/out 404", "http://b.test/gone 404", "http://b.test/moved 404", "http://nowhere.test/ none")
		w.want(`SELECT sum(links) || ' ' || why FROM _unjudged_external WHERE links GROUP BY why ORDER BY why`,
			"2 robots.txt forbids them", "1 scope.exclude leaves them out", "1 their robots.txt cannot be read", "1 their site refuses crawlers (HTTP 403)")
		w.wantDocuments("/")
		if asked := other.Hits("/deeper", "/private", "/excluded"); len(asked) > 0 || len(other.Hits("/ok")) != 1 || len(down.Hits("/page")) > 0 {
			t.Errorf("it asked for %v, and %d times for /ok", asked, len(other.Hits("/ok")))
		}
		hits := other.Hits()
		for i, hit := range hits {
			if hit.Header.Get("X-Login") != "" {
				t.Errorf("the login was sent with %s", hit.Path)
			}
			if i > 0 && hit.At.Sub(hits[i-1].At) < 5*time.Second {
				t.Errorf("%s came %s after the request before it", hit.Path, hit.At.Sub(hits[i-1].At))
			}
		}

		if w.crawl(); len(other.Hits()) != len(hits) {
			t.Error("a second crawl asked again")
		}
		other.Set("/gone", testweb.Article("back"))
		w.refresh()
		w.want(`SELECT target_url FROM broken_external_links ORDER BY 1`, "/out", "http://nowhere.test/")
	})
}

func TestProgressTellsRequestsFromPages(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("audit: {resources: true}", "scope: {sitemaps: false}", "dedup: {soft_errors: false}")
		w.site.Set("/", withExtras(testweb.Article("home", "/old", "/gone"), `<img src="/lost.png">`))
		w.site.Set("/old", testweb.Redirect(http.StatusMovedPermanently, "/"))
		if p := w.crawl("/"); p.Pages != 1 || p.Fetched != 3 || p.Requests != 6 || len(w.site.Hits()) != 6 {
			t.Errorf("the progress is %+v, after the requests %v", p, w.site.Hits())
		}
	})
}

func TestAHostThatAsksForALongPauseIsLeftAlone(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("audit: {external: true}", "fetch: {per_host: 1}")
		other := w.network.Site("b.test")
		links := numbered(other.URL("/%d"), 5)
		for _, link := range links {
			other.Set(weburl.RequestURI(link), testweb.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3600"}}})
		}
		w.site.Set("/", testweb.Article("home", links...))
		w.crawl("/")
		if hits := other.Hits(); len(hits) != 2 {
			t.Errorf("the requests were %v, want robots.txt and one more", hits)
		}
		w.want(`SELECT target_url FROM broken_external_links`)
		w.want(`SELECT sum(links) FROM _unjudged_external`, "5")
	})
}

func TestResourcesAreAskedForOnceAlsoWhileWatching(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("audit: {resources: true}", "scope: {skip_extensions: []}")
		cdn := w.network.Site("cdn.test")
		const shared = `<img src="/ok.png"><script src="/lost.js"></script><img src="http://cdn.test/x.png"><img src="/linked.png">`
		w.site.Set("/", withExtras(testweb.Article("home", "/b", "/linked.png"), shared))
		w.site.Set("/b", withExtras(testweb.Article("b"), shared))
		w.site.Set("/ok.png", testweb.Reply{Type: "image/png"})
		stop := w.watch("/")
		defer stop()
		time.Sleep(90 * time.Minute)

		w.want(`SELECT target_url || ' ' || count(*) FROM broken_resources GROUP BY target_url`, "/linked.png 2", "/lost.js 2")
		w.want(`SELECT links || ' ' || why FROM _unjudged_resources`, "2 they are on other sites")
		w.wantHits("/ok.png", 1, 1)
		w.wantHits("/linked.png", 3, 3) // as a page that has failed at first
		if hits := cdn.Hits(); len(hits) > 0 {
			t.Errorf("another host got %v", hits)
		}
	})
}

// Both servers are on loopback, but only the one that the seed names may be.
func TestChecksKeepOffPrivateAddresses(t *testing.T) {
	t.Parallel()
	site, private := testweb.NewSite(t), testweb.NewSite(t)
	site.Set("/", withExtras(testweb.Article("home", private.URL("/linked")), `<img src="/bounce.png">`))
	site.Set("/bounce.png", testweb.Redirect(http.StatusFound, private.URL("/bounced")))
	w := newWorld(t)
	w.opts.network = fetch.Options{}
	w.configure("audit: {resources: true, external: true}", "fetch: {delay: 0s}")
	w.crawl(site.URL("/"))
	if hits := private.Hits(); len(hits) > 0 {
		t.Errorf("a private address got %v", hits)
	}
	w.want(`SELECT why FROM _unjudged_external UNION ALL SELECT why FROM _unjudged_resources`,
		"their address is private (fetch.allow_private)", "their address is private (fetch.allow_private)")
}
