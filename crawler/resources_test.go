package crawler

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/internal/crashlog"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestLinksUnderALongBaseAreCapped(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("scope.max_depth: 0")
		page := testweb.Article("home", numbered("%d", 2200)...).WithHead(`<base href="/` + strings.Repeat("b", 8000) + `/">`)
		w.site.Set("/", page)
		w.crawl("/")
		w.wantPage("/", "ok", "links were read, as their URLs take 16 MiB")
		w.want(`SELECT count(*) BETWEEN 2000 AND 2100 FROM pages`, "1")
	})
}

func TestAlternatesUnderALongBaseAreCapped(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("scope.max_depth: 0")
		alternates := strings.Join(numbered("<link rel=alternate hreflang=de href=%d>", 600), "")
		page := testweb.Article("home").WithHead(`<base href="/` + strings.Repeat("b", 8000) + `/">` + alternates)
		page.After = alternates
		w.site.Set("/", page)
		w.crawl("/")
		w.wantPage("/", "ok", "8 MiB of the URLs of its alternates")
	})
}

// The connections have no buffers, so what the server has sent is in the crawler's memory.
func TestLargeDownloadsWaitForMemoryAndAllArrive(t *testing.T) {
	inWorld(t, func(w *world) {
		const size, pages, budget = 3 << 20, 24, 48 << 20
		w.configure("fetch: {delay: 0s, per_host: 64, timeout: 30s, retries: 0}")
		paths, padding := numbered("/%d", pages), "<!--"+strings.Repeat("x", size)
		sending := make(chan struct{}, pages)
		for _, path := range paths {
			w.site.Set(path, http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
				fmt.Fprint(rw, testweb.Article(path), padding)
				sending <- struct{}{}
				if held := len(sending) * size; held > budget+size {
					t.Errorf("%d MiB of unfinished downloads", held>>20)
				}
				time.Sleep(20 * time.Second) // so that the later ones wait for longer than the timeout
				<-sending
			}))
		}
		w.crawl(paths...)
		w.wantDocuments(paths...)
	})
}

// dieOn leaves the crash log as a process does that dies while it works on a page.
func (w *world) dieOn(path string) {
	w.t.Helper()
	log, err := crashlog.Open(w.opts.Database + crashLogSuffix)
	if err != nil {
		w.t.Fatal(err)
	}
	defer func() { _ = recover() }()
	_ = log.Run(w.t.Context(), []string{w.url(path)}, func() error { panic("out of memory") })
}

func TestAPageThatKeepsKillingTheProcessIsGivenUpForAWhile(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/killer", "/bystander")
		w.site.Set("/", testweb.Article("home", "/killer", "/bystander"))
		for range crashlog.MaxCrashes - 1 {
			w.dieOn("/killer")
			w.dieOn("/bystander")
		}
		w.dieOn("/killer")
		w.crawl("/")
		w.refresh()
		w.wantDocuments("/", "/bystander")
		w.wantPage("/killer", "error", "Tiercel died 4 times")
		w.wantHits("/killer", 0, 0)

		time.Sleep(crashlog.RetryAfter)
		w.crawl()
		w.wantDocuments("/", "/bystander", "/killer")
		if _, err := os.Stat(w.opts.Database + crashLogSuffix); err == nil {
			t.Error("the crash log is left behind")
		}
	})
}

func TestAStoredPageThatKillsRebuildsIsLeftAsItIs(t *testing.T) {
	inWorld(t, func(w *world) {
		for _, path := range []string{"/killer", "/other"} {
			w.site.Set(path, testweb.Reply{Body: "<h1>The page " + path + "</h1><p>" + testweb.Prose(path, 50)})
		}
		w.crawl("/killer", "/other")
		for range crashlog.MaxCrashes {
			w.dieOn("/killer")
		}
		w.configure("content.include: [h1]")
		before := w.column(`SELECT text FROM documents ORDER BY url`)
		if _, err := Rebuild(w.t.Context(), w.opts.Setup); err != nil {
			t.Fatal(err)
		}
		if after := w.column(`SELECT text FROM documents ORDER BY url`); len(after) != 2 || after[0] != before[0] || after[1] == before[1] {
			t.Errorf("the texts are %.40q", after)
		}
	})
}

func TestAnEditToAPageWithManyCopiesCostsFewElections(t *testing.T) {
	for name, c := range map[string]struct {
		edited  http.Handler
		recrawl func(*world)
		stale   bool // one copy stays as it was
	}{
		"refresh":      {edited: testweb.Article("new"), recrawl: (*world).refresh},
		"all are gone": {edited: http.NotFoundHandler(), recrawl: (*world).refresh},
		"one stays":    {edited: testweb.Article("new"), recrawl: (*world).refresh, stale: true},
		"while watched": {edited: testweb.Article("new"), recrawl: func(w *world) {
			w.configure("pagerank.interval: 1d")
			defer w.watch()()
			time.Sleep(4 * day)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				paths := numbered("/%d", 60)
				w.site.Set("/", testweb.Article("home", paths...))
				for _, path := range paths {
					w.site.Set(path, testweb.Article("old"))
				}
				w.crawl("/")
				for _, path := range paths {
					w.site.Set(path, c.edited)
				}
				if c.stale {
					w.site.Set("/30", testweb.Article("old"))
				}
				c.recrawl(w)
				const others = `SELECT count(*) FROM elections WHERE reason NOT LIKE 'the earlier canonical has changed%'`
				if elections := w.number(`SELECT count(*) FROM elections`); elections > 4 || w.number(others) > 3 { // one may reinstate it
					t.Errorf("%.0f elections", elections)
				}
				if old := w.number(`SELECT count(*) FROM documents WHERE title = ?`, testweb.Article("old").Title); (old > 0) != c.stale {
					t.Errorf("%.0f documents have the old text", old)
				}
			})
		})
	}
}
