package crawler

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestTheHeadersOfA304Count(t *testing.T) {
	inWorld(t, func(w *world) {
		const modified = "Mon, 01 Jan 1990 00:00:00 GMT"
		notModified := func(header http.Header) {
			w.site.Set("/a", testweb.Reply{Status: http.StatusNotModified, Header: header})
			w.refresh()
		}
		w.site.Set("/a", testweb.Reply{Body: testweb.Article("a").String(), Header: http.Header{"Etag": {`"1"`}, "Last-Modified": {modified}}})
		w.crawl("/a")

		notModified(http.Header{"Etag": {`"2"`}})
		notModified(http.Header{"X-Robots-Tag": {"noindex"}})
		if sent := w.site.Hits("/a")[2].Header; sent.Get("If-None-Match") != `"2"` || sent.Get("If-Modified-Since") != modified {
			t.Errorf("the validators are %v", sent)
		}
		w.wantDocuments()
		notModified(nil)
		w.wantDocuments()
		notModified(http.Header{"X-Robots-Tag": {"all"}, "Link": {"</a?new>; rel=canonical"}})
		w.wantDocuments("/a")
		w.wantField("/a", "status || ' ' || change_count || ' ' || declared_canonical", "200 0 /a?new")
	})
}

func TestARedirectThatAddsADroppedParameterKeepsItsPage(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/robots.txt", testweb.Redirect(http.StatusFound, "/robots.txt?utm_source=x"))
		w.site.Set("/robots.txt?utm_source=x", testweb.Reply{Type: "text/plain", Body: "User-agent: *\nDisallow: /secret?"})
		for from, to := range map[string]string{
			"/a": "/a?utm_source=x", "/b": "/detour", "/detour": "/b;jsessionid=1", "/old": "/new?utm_source=x", "/secret": "/secret?utm_source=x",
		} {
			w.site.Set(from, testweb.Redirect(http.StatusFound, to))
		}
		w.articles("/a?utm_source=x", "/b;jsessionid=1", "/new")
		var sessions atomic.Int64
		w.site.SetFallback(func(rw http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/endless" {
				http.NotFound(rw, r)
				return
			}
			http.Redirect(rw, r, "/endless?utm_source="+strconv.FormatInt(sessions.Add(1), 10), http.StatusFound)
		})
		w.crawl("/a", "/b", "/old", "/secret", "/endless")
		w.wantDocuments("/a", "/b", "/new")
		w.wantPage("/secret", "blocked", "robots.txt")
		w.wantPage("/endless", "error", "redirect loop")

		w.site.Set("/b", testweb.Article("/b;jsessionid=1"))
		w.refresh()
		w.want(`SELECT kind || ' ' || url FROM changes`, "added /a", "added /b", "added /new")
	})
}

func TestOddHeadersAndStatuses(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/twice", testweb.Reply{Type: "text/html, text/html", Body: testweb.Article("twice").String()})
		w.site.Set("/d/linked", testweb.Reply{
			Header: http.Header{"Link": {"<linked>; type=text/html; rel=canonical"}},
			Body:   testweb.Article("linked").WithHead(`<base href="/other/">`).String(),
		})
		w.site.Set("/choice", testweb.Reply{Status: http.StatusMultipleChoices})
		w.site.Set("/nowhere", testweb.Reply{Status: http.StatusFound})
		w.site.Set("/feed", testweb.Reply{Type: "application/json", Body: `{"version": "https://jsonfeed.org/version/1", "items": [{"url": "/post"}]}`})
		w.site.Set("/blog", testweb.Article("blog").WithHead(`<link rel="alternate" type="application/feed+json" href="/feed">`))
		w.articles("/post")
		w.crawl("/twice", "/d/linked", "/choice", "/nowhere", "/blog")
		w.wantField("/twice", "content_type", "text/html")
		w.wantField("/d/linked", "declared_canonical", "/d/linked")
		w.wantPage("/choice", "error", "names none in a Location header")
		w.wantPage("/nowhere", "error", "without a Location header")
		w.wantPage("/post", "ok", "")
	})
}

func TestARobotsAnswerThatIsNotTheSitesAllowsNothing(t *testing.T) {
	for _, status := range []int{http.StatusProxyAuthRequired, http.StatusRequestTimeout, http.StatusMisdirectedRequest} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.site.Set("/robots.txt", testweb.Reply{Status: status})
				w.articles("/")
				if _, err := w.try(func(*Options) {}, "/"); err == nil {
					t.Error("the crawl succeeded")
				}
				w.wantHits("/", 0, 0)
				w.site.Set("/robots.txt", http.NotFoundHandler())
				w.crawl()
				w.wantDocuments("/")
			})
		})
	}
}

func TestANoindexHeaderIsSeenToGoWhileTheBodyStays(t *testing.T) {
	inWorld(t, func(w *world) {
		serve := func(robots ...string) http.HandlerFunc {
			return func(out http.ResponseWriter, r *http.Request) {
				out.Header()["X-Robots-Tag"] = robots
				out.Header().Set("ETag", `"1"`)
				http.ServeContent(out, r, "page.html", time.Time{}, strings.NewReader(testweb.Article("launch").String()))
			}
		}
		w.site.Set("/", serve("noindex"))
		w.crawl("/")
		w.wantDocuments()
		w.later(nil)
		w.wantHits("/", 2, 2)
		w.later(pagesByPath{"/": serve()})
		w.wantDocuments("/")
	})
}

func TestA304IsEnoughForAPageThatIsNoindexByItsTag(t *testing.T) {
	inWorld(t, func(w *world) {
		header := http.Header{"Etag": {`"1"`}, "X-Robots-Tag": {"noarchive"}}
		w.site.Set("/", testweb.Reply{Body: testweb.Article("a").WithHead(noindex).String(), Header: header})
		w.crawl("/")
		w.later(pagesByPath{"/": testweb.Reply{Status: http.StatusNotModified}})
		w.wantHits("/", 2, 2)
	})
}
