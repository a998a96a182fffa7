package crawler

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// badDay is a way in which a site answers for all its pages during an outage.
// A handler that returns false leaves the request to the site.
type badDay func(http.ResponseWriter, *http.Request) bool

func badDays() map[string]badDay {
	everywhere := func(h http.Handler) badDay {
		return func(w http.ResponseWriter, r *http.Request) bool { h.ServeHTTP(w, r); return true }
	}
	butHome := func(status int) badDay {
		return func(w http.ResponseWriter, r *http.Request) bool {
			return r.URL.Path != "/" && r.URL.Path != "/robots.txt" && everywhere(testweb.Reply{Status: status})(w, r)
		}
	}
	var requests atomic.Int64
	return map[string]badDay{
		"404": everywhere(http.NotFoundHandler()), "empty": everywhere(testweb.Reply{}),
		"403": butHome(http.StatusForbidden), "500": butHome(http.StatusInternalServerError),
		"holding page": func(w http.ResponseWriter, r *http.Request) bool {
			id := testweb.Prose(requests.Add(1), 1)
			return everywhere(testweb.Page{Title: "Soon", Text: "We are working on " + r.URL.Path + " today. Your request was " + id})(w, r)
		},
		"login wall": func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/login" {
				return everywhere(testweb.Article("sign in"))(w, r)
			}
			return everywhere(testweb.Redirect(http.StatusFound, "/login?next="+url.QueryEscape(r.URL.Path)))(w, r)
		},
		"redirect loop": func(w http.ResponseWriter, r *http.Request) bool {
			return r.URL.Path != "/robots.txt" && everywhere(testweb.Redirect(http.StatusMovedPermanently, r.URL.Path))(w, r)
		},
		"disallow": func(w http.ResponseWriter, r *http.Request) bool {
			return r.URL.Path == "/robots.txt" && everywhere(testweb.Reply{Body: "User-agent: *\nDisallow: /\n"})(w, r)
		},
	}
}

// setBadDay puts the first site behind an outage, or with nil ends it.
func (w *world) setBadDay(bad badDay) {
	w.network.Serve("a.test", http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if bad == nil || !bad(out, r) {
			w.site.ServeHTTP(out, r)
		}
	}))
}

// crawlCorpus crawls a home page that links to n articles.
func (w *world) crawlCorpus(n int, settings ...string) (paths []string) {
	w.t.Helper()
	paths = numbered("/%d", n)
	w.configure(append(settings, "fetch.retries: 0")...)
	w.articles(paths...)
	w.site.Set("/", testweb.Article("home", paths...))
	w.crawl("/")
	return paths
}

// wantNews checks the entries that a step adds to the change log, as "kind path".
func (w *world) wantNews(step func(), want ...string) {
	w.t.Helper()
	cursor := w.number(`SELECT max(id) FROM changes`)
	step()
	w.want(fmt.Sprintf(`SELECT kind || ' ' || url FROM changes WHERE id > %v`, cursor), want...)
}

func prefixAll(prefix string, paths []string) (prefixed []string) {
	for _, path := range paths {
		prefixed = append(prefixed, prefix+path)
	}
	return prefixed
}

func TestOutagesCauseNoNews(t *testing.T) {
	for name, bad := range badDays() {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.crawlCorpus(11)
				w.wantNews(func() {
					w.setBadDay(bad)
					for range 3 { // the third failure would remove a page
						w.refresh()
					}
					w.want(`SELECT origin FROM _outages`, "")
					w.setBadDay(nil)
					w.site.Set("/7", testweb.Article("rewritten meanwhile"))
					w.crawl()
					time.Sleep(time.Hour)
					w.crawl()
				}, "changed /7")
				w.want(`SELECT origin FROM _outages`)
				w.want(`SELECT url FROM pages WHERE state = 'ok' AND reason IS NOT NULL`)
			})
		})
	}
}

func TestALastingChangeIsBelieved(t *testing.T) {
	for name, end := range map[string]func(*world){
		"after the hold":        func(w *world) { time.Sleep(3 * day); w.crawl() },
		"at a refresh after it": func(w *world) { time.Sleep(3 * day); w.refresh() },
		"when accepted":         func(w *world) { w.crawlWith(func(o *Options) { o.AcceptOutages = true }) },
		"without a hold":        func(w *world) { w.configure("outage.hold: 0"); w.crawl() },
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				paths := w.crawlCorpus(11)
				w.setBadDay(badDays()["403"])
				w.wantNews(w.refresh)
				w.wantNews(func() { end(w) }, prefixAll("removed ", paths)...)
				w.want(`SELECT origin FROM _outage`)
			})
		})
	}
}

func TestOrdinaryNewsArriveInTheSamePass(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := w.crawlCorpus(24)
		section, rest := paths[:11], paths[11:]
		for _, path := range section {
			w.site.Set(path, http.NotFoundHandler())
		}
		w.wantNews(w.refresh, prefixAll("removed ", section)...)

		before := len(w.site.Hits(rest...))
		for _, path := range rest {
			w.site.Set(path, testweb.Article("new "+path))
		}
		w.wantNews(w.refresh, prefixAll("changed ", rest)...)
		if extra := len(w.site.Hits(rest...)) - before - len(rest); extra > 5 {
			w.t.Errorf("a rewrite of all pages cost %d more requests, want at most 5", extra)
		}

		for _, path := range rest {
			w.site.Set("/new"+path, testweb.Article("new "+path))
			w.site.Set(path, testweb.Redirect(http.StatusMovedPermanently, "/new"+path))
		}
		w.wantNews(w.refresh, slices.Concat(prefixAll("removed ", rest), prefixAll("added /new", rest))...)
	})
}

func TestAnOutageThatEndsBeforeTheSampleRemovesNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		w.crawlCorpus(20)
		var requests atomic.Int64
		w.setBadDay(func(out http.ResponseWriter, r *http.Request) bool {
			return requests.Add(1) <= 5 && badDays()["404"](out, r)
		})
		w.wantNews(w.refresh)
	})
}

func TestASoundSiteGetsNoExtraRequests(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := w.crawlCorpus(12, "layers.pins: [{match: /0$, layer: realtime}]", "layers.realtime: {interval: 10m, max_pages: 0}")
		edited := testweb.Article("/1")
		edited.Text += " One more sentence."
		w.site.Set("/1", edited)
		w.refresh()
		for _, path := range paths {
			w.wantHits(path, 2, 2)
		}

		var issue atomic.Int64
		w.site.Set("/0", http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) { testweb.Article(issue.Add(1)).ServeHTTP(out, r) }))
		stop := w.watch()
		time.Sleep(time.Hour)
		before := len(w.site.Hits(paths[1:]...))
		time.Sleep(2 * time.Hour)
		stop()
		if extra := len(w.site.Hits(paths[1:]...)) - before; extra > 0 || w.number(`SELECT max(change_count) FROM pages`) < 15 {
			w.t.Errorf("a page that is always rewritten cost %d requests for others, and has %s changes", extra, w.field("/0", "change_count"))
		}
	})
}

func TestOneEmptyAnswerIsAFailedVisit(t *testing.T) {
	inWorld(t, func(w *world) {
		for i, path := range w.crawlCorpus(3) {
			w.site.Set(path, testweb.Reply{Status: []int{http.StatusOK, http.StatusAccepted, http.StatusNoContent}[i]})
		}
		w.wantNews(w.refresh)
		w.wantPage("/2", "ok", "its answer was empty (HTTP 204)")
	})
}

func TestNewCopiesOfASmallSiteAreSoonRechecked(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := w.crawlCorpus(3)
		w.setBadDay(func(out http.ResponseWriter, r *http.Request) bool {
			testweb.Article("sign in").ServeHTTP(out, r)
			return true
		})
		w.refresh()
		w.setBadDay(nil)
		time.Sleep(6 * time.Minute)
		w.crawl()
		w.wantDocuments(append(paths, "/")...)
		if texts := strings.Join(w.column(`SELECT text FROM documents`), ""); strings.Contains(texts, testweb.Prose("sign in", 9)[:20]) {
			w.t.Error("a page still has the wall's text")
		}
	})
}

// A URL may be skipped for its parameter while its first request is under way.
func TestAFirstCrawlSuspectsNoPageThatWasSkippedInFlight(t *testing.T) {
	inWorld(t, func(w *world) {
		var paths []string
		for i := range 60 {
			path := fmt.Sprintf("/item?id=%d&from=%d", i%12, i/12)
			paths = append(paths, path)
			w.site.Set(path, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
				time.Sleep(time.Duration(i) * 100 * time.Millisecond)
				testweb.Article(i%12).ServeHTTP(out, r)
			}))
		}
		w.site.Set("/", testweb.Article("home", paths...))
		w.configure("fetch.per_host: 16")
		w.crawl("/")
		w.want(`SELECT url FROM pages WHERE reason LIKE '%outage%' OR fetch_count > 1`)
	})
}
