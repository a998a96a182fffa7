package crawler

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

func (w *world) wantSpacing(hits []testweb.Hit, least time.Duration) {
	w.t.Helper()
	for i := 1; i < len(hits); i++ {
		if gap := hits[i].At.Sub(hits[i-1].At); gap < least {
			w.t.Errorf("%s came %s after %s, want %s", hits[i].Path, gap, hits[i-1].Path, least)
		}
	}
}

func TestHostsAreCrawledSideBySideAndEachPolitely(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("fetch.delay: 1s")
		var (
			sites []*testweb.Site
			seeds []string
		)
		for _, host := range numbered("h%d.test", 10) {
			site := w.network.Site(host)
			site.Set("/", testweb.Article(host, numbered("/%d", 7)...))
			site.Set("/0", testweb.Reply{Status: 500}) // retries pass the same gate
			sites, seeds = append(sites, site), append(seeds, site.URL("/"))
		}
		if took := w.crawl(seeds...).Elapsed; took > 12*time.Second {
			w.t.Errorf("12 requests to each host took %s", took)
		}
		for _, site := range sites {
			w.wantSpacing(site.Hits(), time.Second)
		}
	})
}

func TestCrawlDelayIsKeptUpToItsCap(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("fetch.max_crawl_delay: 10s")
		w.site.Set("/robots.txt", testweb.Reply{Body: "User-agent: *\nCrawl-delay: 3600"})
		w.site.Set("/", testweb.Article("home", "/a", "/b"))
		if took := w.crawl("/").Elapsed; took > time.Minute {
			w.t.Errorf("it took %s", took)
		}
		w.wantSpacing(w.site.Hits(), 10*time.Second)
	})
}

func TestASlowHostGetsOneRequestAtATime(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("fetch.per_host: 4", "fetch.delay: 0s")
		w.site.Set("/", testweb.Article("home", numbered("/%d", 20)...))
		for _, path := range numbered("/%d", 20) {
			w.site.Set(path, http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
				time.Sleep(10 * time.Second)
				testweb.Article(path).ServeHTTP(rw, r)
			}))
		}
		w.crawl("/")
		hits := w.site.Hits()
		w.wantSpacing(hits[len(hits)-10:], 10*time.Second)
	})
}

func TestRetryAfterPausesTheHostAcrossRestarts(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/a", "/b"))
		w.site.Set("/a", testweb.Reply{Status: 429, Header: http.Header{"Retry-After": {"3600"}}})
		w.articles("/b")
		w.crawl("/")
		w.articles("/a")
		hits := len(w.site.Hits())
		time.Sleep(30 * time.Minute)
		w.refresh()
		if got := w.site.Hits()[hits:]; len(got) > 0 {
			w.t.Errorf("requests during the pause: %v", got)
		}
		time.Sleep(28 * time.Minute) // what is left is worth waiting for
		w.crawl()
		w.wantDocuments("/", "/a", "/b")
	})
}

func TestFailuresAreRetriedOnlyWhereThatCanHelp(t *testing.T) {
	inWorld(t, func(w *world) {
		var calls atomic.Int32
		w.site.Set("/", testweb.Article("home", "/flaky", "/broken", "/forbidden", "/missing"))
		w.site.Set("/flaky", http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			if calls.Add(1) <= 2 {
				rw.WriteHeader(http.StatusBadGateway)
				return
			}
			testweb.Article("flaky").ServeHTTP(rw, r)
		}))
		w.site.Set("/broken", testweb.Reply{Status: 500})
		w.site.Set("/forbidden", testweb.Reply{Status: 403})
		w.crawl("/")
		w.want(`SELECT status FROM fetches WHERE url LIKE '%/flaky'`, "502", "502", "200")
		w.wantHits("/broken", 3, 3)
		w.wantHits("/forbidden", 1, 1)
		w.wantHits("/missing", 1, 1)
	})
}

func TestRobotsByStatus(t *testing.T) {
	for status, want := range map[int]string{401: "ok", 403: "ok", 404: "ok", 429: "blocked", 500: "blocked", 503: "blocked"} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.site.Set("/robots.txt", testweb.Reply{Status: status, Body: "User-agent: *\nDisallow: /"})
				w.articles("/")
				if _, err := w.try(func(*Options) {}, "/"); (err == nil) != (want == "ok") {
					w.t.Errorf("the crawl returned %v", err)
				}
				w.wantField("/", "state", want)
				w.site.Set("/robots.txt", testweb.Reply{})
				time.Sleep(time.Second)
				w.crawl()
				w.wantDocuments("/")
			})
		})
	}
}

func TestRobotsIsFollowedThroughRedirectsAndExpires(t *testing.T) {
	skipIfShort(t)
	inWorld(t, func(w *world) {
		w.site.Set("/robots.txt", testweb.Redirect(301, "/r1"))
		w.site.Set("/r1", testweb.Redirect(302, "/r2"))
		w.site.Set("/r2", testweb.Reply{Body: "User-agent: *\nDisallow: /a"})
		w.site.Set("/", testweb.Article("home", "/a", "/b"))
		w.articles("/a", "/b")
		w.configure("layers.base.interval: 6h")
		stop := w.watch("/")
		time.Sleep(23 * time.Hour)
		w.wantDocuments("/", "/b")
		w.wantHits("/robots.txt", 1, 1)
		w.site.Set("/r2", testweb.Reply{Body: "User-agent: *\nDisallow: /b"})
		time.Sleep(13 * time.Hour)
		stop()
		w.wantDocuments("/", "/a")
		w.wantPage("/b", "blocked", "Disallow: /b")
	})
}

func TestAnOutageCostsLittleAndEmptiesNothing(t *testing.T) {
	for name, down := range map[string]http.HandlerFunc{
		"no answer": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"503":       testweb.Reply{Status: 503}.ServeHTTP,
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				paths := numbered("/%d", 100)
				w.site.Set("/", testweb.Article("home", paths...))
				w.articles(paths...)
				w.configure("layers.base.interval: 12h", "pagerank.interval: 6h")
				stop := w.watch("/")
				time.Sleep(time.Hour)

				var requests atomic.Int32
				w.network.Serve("a.test", http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
					requests.Add(1)
					down(rw, r)
				}))
				time.Sleep(3 * day)
				w.want(`SELECT count(*) FROM documents`, "101")
				if got := requests.Load(); got > 60 {
					w.t.Errorf("%d requests in three days for 101 pages that were each due six times", got)
				}

				w.network.Serve("a.test", w.site)
				time.Sleep(13 * time.Hour)
				stop()
				w.want(`SELECT url FROM pages WHERE reason IS NOT NULL`)
				w.want(`SELECT count(*) FROM changes`, "101")
			})
		})
	}
}

func TestMoreHostsThanTheQueueHolds(t *testing.T) {
	skipIfShort(t)
	inWorld(t, func(w *world) {
		w.configure("fetch.retries: 0", "scope.sitemaps: false")
		w.articles("/")
		w.crawl(append(numbered("http://dead%d.test/", scheduler.MaxHosts+500), "/")...)
		w.wantDocuments("/")
		w.want(`SELECT DISTINCT state FROM pages WHERE host <> 'a.test'`, "error")
	})
}
