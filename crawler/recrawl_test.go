package crawler

import (
	"fmt"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

// changing serves an article that is replaced after every period.
func changing(name string, period time.Duration, links ...string) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		testweb.Article(fmt.Sprint(name, time.Now().UnixNano()/int64(period)), links...).ServeHTTP(rw, r)
	}
}

func TestRefetchesAreConditional(t *testing.T) {
	inWorld(t, func(w *world) {
		modified := time.Now().Add(-time.Hour)
		w.site.Set("/", http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			rw.Header().Set("ETag", `"v1"`)
			http.ServeContent(rw, r, "index.html", time.Time{}, strings.NewReader(testweb.Article("home", "/dated", "/plain").String()))
		}))
		w.site.Set("/dated", http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			http.ServeContent(rw, r, "dated.html", modified, strings.NewReader(testweb.Article("dated").String()))
		}))
		w.articles("/plain")
		w.crawl("/")
		w.refresh()
		w.want(`SELECT url || ' ' || status || ' ' || changed FROM fetches`,
			"/ 200 0", "/ 304 0", "/dated 200 0", "/dated 304 0", "/plain 200 0", "/plain 200 0")
		w.wantField("/", "status", "200")
		w.wantDocuments("/", "/dated", "/plain")
		w.want(`SELECT target_url FROM links`, "/dated", "/plain")
	})
}

func TestPinnedLayersKeepTheirPace(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure(
			"layers: {realtime: {interval: 1m}, daily: {interval: 10m}, base: {interval: 30m},",
			"  pins: [{match: /r$, layer: realtime}, {match: /d$, layer: daily}, {match: /b$, layer: base}]}")
		w.site.Set("/", testweb.Article("home", "/r", "/d", "/b"))
		w.articles("/r", "/d")
		w.site.Set("/b", changing("b", time.Second))
		w.crawlWith(func(o *Options) { o.Watch, o.For = true, 95*time.Minute }, "/")
		w.wantHits("/r", 95, 100)
		w.wantHits("/d", 10, 10)
		w.wantHits("/b", 4, 4)
	})
}

func TestAPinHoldsForThePageBehindARedirect(t *testing.T) {
	for name, redirect := range map[string]func(string) testweb.Reply{"temporary": detourTo, "permanent": movedTo} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.configure("layers.pins: [{match: '/(kettle|sold)$', layer: realtime}, {match: /old$, layer: base}]", "fetch.retries: 0")
				w.site.Set("/", testweb.Article("home", "/kettle", "/sold", "/old", "/about"))
				w.articles("/sold", "/about")
				w.site.Set("/old", redirect("/"))
				w.site.Set("/kettle", redirect("/kettle/"))
				w.site.Set("/kettle/", redirect("/en/kettle-2"))
				w.site.Set("/en/kettle-2", priced(40))
				w.crawl("/")
				w.later(pagesByPath{"/sold": redirect("/about")})
				const pinned = `SELECT url FROM schedule WHERE why LIKE 'it is pinned%' AND url NOT LIKE '%/old' AND layer = 'realtime'`
				w.want(pinned, "/kettle", "/kettle/", "/en/kettle-2", "/sold")
				w.want(`SELECT url FROM schedule WHERE why LIKE 'it is pinned%' AND layer <> 'realtime'`, "/old")
				if why := w.explain("/en/kettle-2").Layer; !strings.Contains(why, "a pinned page redirects to it") {
					t.Errorf("explain says %q", why)
				}

				w.later(pagesByPath{"/en/kettle-2": http.NotFoundHandler()})
				w.want(`SELECT url FROM events WHERE type = 'page.failing'`, "/sold", "/en/kettle-2")
				w.later(pagesByPath{"/kettle": priced(35)})
				w.want(pinned, "/kettle", "/sold")
			})
		})
	}
}

func TestAnInheritedPinIsOnlyAFloor(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("layers.pins: [{match: /old, layer: daily}]", "layers: {daily: {interval: 2h}, base: {interval: 4h}}")
		w.site.Set("/", testweb.Article("home", "/old-news", "/old-terms"))
		w.site.Set("/old-news", movedTo("/news"))
		w.site.Set("/old-terms", movedTo("/terms"))
		w.site.Set("/news", changing("news", time.Minute))
		w.articles("/terms")
		w.crawlWith(func(o *Options) { o.Watch, o.For = true, 2*day }, "/")
		w.wantField("/news", "layer", "realtime")
		w.want(`SELECT layer FROM schedule WHERE url LIKE '%/terms' AND why LIKE 'it is pinned%'`, "daily")
	})
}

func TestAPinMovesWithItsRedirectAtOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("layers.pins: [{match: /live, layer: realtime}]", "layers.realtime.interval: 5m", "pagerank.interval: 1d")
		w.articles("/a", "/b")
		w.site.Set("/live", detourTo("/a"))
		w.crawl("/live", "/a", "/b")
		defer w.watch()()
		time.Sleep(time.Hour)
		w.site.Set("/live", detourTo("/b"))
		time.Sleep(10 * time.Minute)
		w.want(`SELECT url FROM schedule WHERE why LIKE 'it is pinned%'`, "/live", "/b")
	})
}

func TestAPinEndsWithTheScopeOfItsRedirect(t *testing.T) {
	inWorld(t, func(w *world) {
		const pin = "layers.pins: [{match: /go, layer: realtime}]"
		w.site.Set("/go", detourTo("/q"))
		watchOf(w, pagesByPath{"/": testweb.Article("home", "/go"), "/q": testweb.Article("q")}, pin)
		w.wantField("/q", "layer", "realtime")
		w.configure(pin, "scope.max_depth: 0")
		w.later(nil)
		w.want(`SELECT url FROM schedule WHERE why LIKE 'it is pinned%'`)
	})
}

func TestLayersFollowChangeAndRank(t *testing.T) {
	skipIfShort(t)
	inWorld(t, func(w *world) {
		w.configure("layers.realtime.max_pages: 1", "layers.realtime.min_interval: 1h", "pagerank.interval: 6h")
		fans := numbered("/fan%d", 10)
		w.site.Set("/", testweb.Article("home", append(fans, "/weak", "/weekly", "/still")...))
		for _, fan := range fans {
			w.site.Set(fan, testweb.Article(fan, "/strong"))
		}
		w.site.Set("/strong", changing("strong", 30*time.Minute))
		w.site.Set("/weak", changing("weak", 30*time.Minute))
		w.site.Set("/weekly", changing("weekly", 7*day))
		w.articles("/still")
		stop := w.watch("/")
		time.Sleep(10 * day)
		w.want(`SELECT url || ' ' || layer FROM pages WHERE layer <> 'base'`, "/strong realtime", "/weak daily")
		w.articles("/strong")
		time.Sleep(5 * day)
		stop()
		w.want(`SELECT url FROM pages WHERE layer = 'realtime'`, "/weak")
	})
}

func TestNoLaneStarvesAnother(t *testing.T) {
	skipIfShort(t)
	inWorld(t, func(w *world) {
		w.configure("fetch.delay: 1s", "layers.realtime.interval: 10s", "layers.pins: [{match: /live, layer: realtime}]")
		w.site.Set("/", testweb.Article("home", numbered("/%d", 2000)...))
		w.site.SetFallback(func(rw http.ResponseWriter, r *http.Request) { testweb.Article(r.URL.Path).ServeHTTP(rw, r) })
		stop := w.watch("/live", "/")
		time.Sleep(5 * time.Minute)
		w.wantHits("/live", 28, 32)

		w.site.Set("/live", testweb.Article("live", "/breaking"))
		time.Sleep(15 * time.Second)
		w.wantHits("/breaking", 1, 1)

		// Realtime alone now wants five times what the host may be asked.
		w.site.Set("/live", testweb.Article("live", numbered("/live%d", 50)...))
		time.Sleep(10 * time.Minute)
		backlog := func() float64 { return w.number(`SELECT count(*) FROM pages WHERE state = 'queued'`) }
		before := backlog()
		time.Sleep(5 * time.Minute)
		stop()
		if fetched := before - backlog(); fetched < 30 {
			w.t.Errorf("the backlog got %g of 300 requests", fetched)
		}
	})
}

func TestConfigEditsApplyToScheduledPages(t *testing.T) {
	inWorld(t, func(w *world) {
		const pin = "layers.pins: [{match: ., layer: realtime}]"
		w.opts.pollInterval = defaultPollInterval
		w.articles("/")
		w.configure(pin, "layers.realtime.interval: 1h")
		stop := w.watch("/")
		time.Sleep(10 * time.Second)
		w.configure(pin, "layers.realtime.interval: 1s", "fetch.timeout: 5s")
		time.Sleep(10 * time.Second)
		w.wantHits("/", 9, 12)
		w.configure(pin, "layers.realtime.interval: oops")
		time.Sleep(10 * time.Second)
		stop()
		w.wantHits("/", 19, 23)
		if log := w.log.String(); strings.Count(log, "oops") != 1 || !strings.Contains(log, "need a restart: fetch.timeout") {
			w.t.Errorf("the log should name the bad edit once, and the setting that needs a restart:\n%s", log)
		}
	})
}

func TestSeedsCanBeAddedWhileWatching(t *testing.T) {
	inWorld(t, func(w *world) {
		w.opts.pollInterval = defaultPollInterval
		w.articles("/")
		w.network.Site("b.test").Set("/", testweb.Article("b"))
		stop := w.watch("/")
		time.Sleep(5 * time.Second)
		w.withDB(func(db *storage.DB) {
			if _, err := storage.LeaveSeeds(w.t.Context(), db, slices.Values([]seeds.Seed{{URL: "http://b.test/"}}), ""); err != nil {
				w.t.Fatal(err)
			}
		})
		time.Sleep(2 * time.Second)
		w.wantDocuments("/", "http://b.test/")
		stop()
	})
}

func TestCopiesAndErrorsAreRecheckedRarelyButNeverDropped(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("pagerank.interval: 5d", "dedup.switch_margin: 100")
		w.site.Set("/", testweb.Article("home", "/copy", "/missing", "/moved"))
		w.site.Set("/copy", testweb.Article("home"))
		w.site.Set("/moved", testweb.Redirect(301, "/"))
		w.crawlWith(func(o *Options) { o.Watch, o.For = true, 95*day }, "/")
		for _, path := range []string{"/copy", "/moved"} {
			w.wantHits(path, 4, 4)
		}
		w.wantHits("/missing", 10, 10) // after 5 minutes, and then at growing intervals
	})
}

// It measures the heap, so it does not run in parallel.
func TestNinetyDaysLevelOff(t *testing.T) {
	skipIfShort(t)
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.configure("history.keep: 7d", "pagerank.interval: 1d", "layers.realtime.min_interval: 4h")
		w.opts.pollInterval = 12 * time.Hour
		paths := numbered("/%d", 8)
		var requests atomic.Int64
		// Not a Site, which would remember every request.
		w.network.Serve("a.test", http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			if i := slices.Index(paths, r.URL.Path); i >= 0 {
				changing(fmt.Sprint(i/2), time.Duration(1+i)*8*time.Hour, paths...).ServeHTTP(rw, r)
			} else {
				http.NotFound(rw, r)
			}
		}))
		type usage struct{ rows, pages, wal, heap float64 }
		measure := func() usage {
			runtime.GC()
			runtime.GC() // the second empties the pools
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			wal, err := os.Stat(w.opts.Database + "-wal")
			if err != nil {
				t.Fatal(err)
			}
			var counts []string
			for _, table := range w.column(`SELECT name FROM sqlite_schema WHERE type = 'table'`) {
				counts = append(counts, "(SELECT count(*) FROM "+table+")")
			}
			return usage{w.number("SELECT " + strings.Join(counts, " + ")), w.number(`PRAGMA page_count`), float64(wal.Size()), float64(memory.HeapAlloc)}
		}

		stop := w.watch(paths[0])
		time.Sleep(45 * day)
		half, halfRequests := measure(), requests.Load()
		time.Sleep(45 * day)
		whole := measure()
		stop()
		t.Logf("%d requests; after 45 days %+v, after 90 %+v", requests.Load(), half, whole)
		if requests.Load() < halfRequests*3/2 {
			t.Errorf("the crawl died down: %d requests, then %d", halfRequests, requests.Load()-halfRequests)
		}
		// The log starts over at 64 MiB, or sooner by the luck of timing. The crawl writes several times that.
		if whole.rows > 1.15*half.rows || whole.pages > 1.1*half.pages || whole.wal > 80<<20 || whole.heap > half.heap+4<<20 {
			t.Error("it still grows")
		}
		w.verify()
	})
}
