package crawler

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

func (w *world) wantLog(texts ...string) {
	w.t.Helper()
	for _, text := range texts {
		if !strings.Contains(w.log.String(), text) {
			w.t.Errorf("the log lacks %q:\n%s", text, w.log.String())
		}
	}
}

func withoutConfig(o *Options) { o.ConfigFile, o.Refresh = "", true }

func (w *world) wantRefusal(change func(*Options), word string, seeds ...string) {
	w.t.Helper()
	_, err := w.try(change, seeds...)
	if _, ok := errors.AsType[*ConfigError](err); !ok || !strings.Contains(err.Error(), word) {
		w.t.Errorf("got %v, want a refusal that names %s", err, word)
	}
}

// withFlags gives no config file, only assignments.
func withFlags(assignments ...string) func(*Options) {
	return func(o *Options) { o.ConfigFile, o.Set = "", assignments }
}

func TestSettingsStayWithTheCrawl(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/tag/x", "/print"))
		w.articles("/tag/x", "/print")
		w.configure("scope.exclude: /tag/", "fetch.sites: {host: a.test, headers: {X-Key: open}}")
		w.crawlWith(func(o *Options) { o.Set = []string{"scope.exclude+=/print"} }, "/")
		w.wantLog("made the new database")
		must(Rank(w.t.Context(), Setup{Database: w.opts.Database, Set: []string{"layers.pins={match: ., layer: realtime}"}}))(w.t)
		w.crawlWith(withoutConfig)
		w.wantDocuments("/")
		w.wantField("/", "layer", "realtime")
		w.wantLog("earlier runs: scope.exclude=[/tag/, /print], layers.pins=")
		if hits := w.site.Hits("/"); len(hits) != 2 || hits[1].Header.Get("X-Key") != "open" {
			t.Errorf("the second crawl did not send the site's header: %v", hits)
		}

		must(0, os.Remove(w.opts.ConfigFile))(w.t)
		w.wantRefusal(withoutConfig, "fetch.sites")
		w.crawlWith(func(o *Options) { o.ConfigFile, o.ResetSettings = "", true })
		w.wantDocuments("/", "/tag/x", "/print")
		w.wantLog("the last run's: scope.exclude=[], fetch.sites=[], layers.pins=[]")
	})
}

func TestAnEditUnderWatchEndsAFlagAndIsKept(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/1"))
		w.site.Set("/1", testweb.Article("1", "/2"))
		w.articles("/2")
		w.crawlWith(func(o *Options) { o.Set = []string{"scope.max_depth=0"} }, "/")
		path := w.opts.ConfigFile
		w.opts.ConfigFile, w.opts.pollInterval = "", time.Second
		stop := w.watch()
		must(0, os.WriteFile(path, []byte("scope.max_depth: 1"), 0o600))(w.t)
		time.Sleep(10 * time.Second)
		stop()
		must(0, os.Remove(path))(w.t)
		w.crawl()
		w.wantLog("stored copy")
		w.wantDocuments("/", "/1")
	})
}

func TestOtherSelectorsApplyToTheStoredPages(t *testing.T) {
	inWorld(t, func(w *world) {
		page := testweb.Article("monday")
		page.Text += `</p><p class="scores">Three goals were scored in the second half today.`
		w.site.Set("/", page)
		w.crawl("/")
		w.crawlWith(withFlags("content.exclude=.scores"))
		w.want(`SELECT count(*) FROM documents WHERE text LIKE '%Three goals%'`, "0")
		w.wantHits("/", 1, 1)
		w.wantField("/", "change_count", "0")
	})
}

// leaveSeed does what the command add does.
func (w *world) leaveSeed(url string) {
	w.withDB(func(db *storage.DB) {
		must(storage.LeaveSeeds(w.t.Context(), db, slices.Values([]seeds.Seed{{URL: url}}), ""))(w.t)
	})
}

func TestALiftedGuardDoesNotReachANewSite(t *testing.T) {
	inWorld(t, func(w *world) {
		other := w.network.Site("b.test")
		other.Set("/", testweb.Article("other"))
		w.articles("/", "/more")
		w.crawlWith(withFlags("fetch.obey_robots=false", "fetch.delay=0"), "/")
		w.crawlWith(withFlags(), "/more")

		w.wantRefusal(withFlags("fetch.delay=0"), "fetch.obey_robots=false", other.URL("/"))
		w.wantRefusal(func(o *Options) { o.SeedList = strings.NewReader(other.URL("/")) }, "fetch.delay=0s")
		w.want(`SELECT url FROM seeds`, "/", "/more")
		w.leaveSeed(other.URL("/"))
		w.wantRefusal(withFlags(), "b.test")
		must(RemoveSeeds(w.t.Context(), w.opts.Setup, []string{w.url("/more")}))(w.t)
		w.wantRefusal(withFlags(), "b.test")
		if len(other.Hits()) > 0 {
			t.Errorf("the new site was asked: %v", other.Hits())
		}

		w.configure("fetch: {obey_robots: true, delay: 0}")
		w.crawl()
		w.wantDocuments("/", other.URL("/"))

		w.network.Site("c.test").Set("/", testweb.Article("third"))
		for _, delay := range []string{"1ms", "0"} {
			w.wantDocuments("/", other.URL("/"))
			must(AddSeeds(w.t.Context(), Setup{Database: w.opts.Database, Set: []string{"fetch.delay=" + delay}}, []string{"http://c.test/"}, nil))(w.t)
			_, _ = w.try(withFlags())
		}
		w.wantDocuments("/", other.URL("/"), "http://c.test/")
	})
}

func TestARunningCrawlLeavesANewSiteWaiting(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/", "/more")
		for _, host := range []string{"b.test", "c.test", "d.test"} {
			w.network.Site(host).Set("/", testweb.Article(host))
		}
		reload := make(chan struct{})
		w.opts.Reload, w.opts.SeedFile = reload, filepath.Join(w.t.TempDir(), "seeds.txt")
		w.opts.Set, w.opts.pollInterval = []string{"fetch.obey_robots=false"}, time.Second
		w.watch("/")
		time.Sleep(5 * time.Second)
		w.leaveSeed("http://b.test/")
		w.leaveSeed("http://d.test/")
		w.leaveSeed(w.url("/more"))
		must(0, os.WriteFile(w.opts.SeedFile, []byte("http://c.test/"), 0o600))(w.t)
		reload <- struct{}{}
		time.Sleep(10 * time.Second)
		w.wantDocuments("/", "/more")
		if n := strings.Count(w.log.String(), "left waiting, since this crawl has fetch.obey_robots=false"); n != 1 {
			t.Errorf("it said %d times why they wait", n)
		}

		must(RemoveSeeds(w.t.Context(), w.opts.Setup, []string{"http://d.test/"}))(w.t)
		time.Sleep(10 * time.Second)
		w.want(`SELECT count(*) FROM _inbox`, "2")
		w.configure("fetch.obey_robots: true")
		time.Sleep(10 * time.Second)
		w.wantDocuments("/", "/more", "http://b.test/", "http://c.test/")
	})
}

func TestReloadReadsTheSeedsAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/docs/", "/more")
		reload := make(chan struct{})
		w.opts.Reload, w.opts.SeedFile = reload, filepath.Join(w.t.TempDir(), "seeds.txt")
		stop := w.watch("/docs/")
		reload <- struct{}{}
		time.Sleep(time.Second)
		must(0, os.WriteFile(w.opts.SeedFile, []byte(w.url("/more")), 0o600))(w.t)
		reload <- struct{}{}
		time.Sleep(10 * time.Second)
		stop()
		w.wantDocuments("/docs/", "/more")
		w.wantLog("cannot read the seeds again")

		w.crawl("/docs/")
		if n := strings.Count(w.log.String(), "--scope folders"); n != 1 {
			t.Errorf("the hint at the path was given %d times, want once", n)
		}
	})
}

func TestMarkdownFollowsTheSelectorsThatAPageWasReadWith(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/shop", product(1, priceOf(10)))
		w.configure(priceSelectors)
		w.crawl("/shop")
		must(Rank(w.t.Context(), Setup{Database: w.opts.Database, Set: []string{"content.pages=", "content.include=h1"}}))(w.t)
		var got []string
		for change, err := range Changes(w.t.Context(), w.opts.Database, 0) {
			got = append(got, must(change, err)(w.t).Markdown)
		}
		if len(got) != 1 || strings.TrimSpace(got[0]) != "It costs 10 euros.\n\nIn stock." {
			w.t.Errorf("before other selectors are applied, the Markdown is %q", got)
		}
	})
}

func TestTheSameConfigTakesNothingOver(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/")
		w.configure("layers.daily.interval: 12h")
		w.crawl("/")
		w.crawl()
		if log := w.log.String(); strings.Contains(log, "settings") {
			w.t.Errorf("the log speaks of the last crawl's settings:\n%s", log)
		}
	})
}

func TestAnIntervalThatASlowerLayerOverrulesIsNamed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/")
		w.crawlWith(withFlags("layers.base.interval=12h"), "/")
		if strings.Contains(w.log.String(), "counts as") {
			t.Errorf("a default was named:\n%s", w.log.String())
		}
		w.crawlWith(withFlags("layers.daily.interval=7d"))
		w.wantLog("layers.daily.interval is 7d, but counts as 12h")
	})
}
