package crawler

import (
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestWhatNothingLeadsToIsForgotten(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("history.keep: 10d")
		w.articles("/sold")
		w.site.Set("/orphan", testweb.Article("orphan", "http://cited.test/"))
		w.site.Set("/old", testweb.Redirect(http.StatusMovedPermanently, "/older"))
		w.site.Set("/", testweb.Article("home", "/sold", "/orphan", "/old", "/broken", "http://ads.test/1"))
		w.crawl("/", "/missing-seed")
		w.site.Set("/sold", testweb.Reply{Status: http.StatusGone})
		w.site.Set("/", testweb.Article("home", "/broken", "http://ads.test/2"))
		w.refresh()

		kept := []string{"/", "/missing-seed", "/orphan", "http://cited.test/", "/broken", "http://ads.test/2"}
		time.Sleep(9 * day)
		w.crawl()
		w.want(`SELECT url FROM pages`, append(kept, "/sold", "/old", "/older", "http://ads.test/1")...)
		time.Sleep(2 * day)
		w.crawl()
		w.want(`SELECT url FROM pages`, kept...)
		w.want(`SELECT count(*) FROM _fetch_log WHERE page NOT IN (SELECT id FROM _page)`, "0")

		w.articles("/sold")
		w.site.Set("/", testweb.Article("home", "/sold"))
		w.wantNews(w.refresh, "added /sold")
	})
}

func TestAURLThatIsForgottenUnderWatchCanComeBack(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("history.keep: 1d", "pagerank.interval: 12h", "layers.pins: [{match: /$, layer: daily}]")
		w.site.Set("/", testweb.Article("home", "/offer", "http://ads.test/", "/last"))
		stop := w.watch("/")
		time.Sleep(time.Hour)
		w.site.Set("/", testweb.Article("home", "/last"))
		time.Sleep(4 * day)
		w.want(`SELECT url FROM pages`, "/", "/last")
		w.want(`SELECT name FROM _host`, "a.test")

		w.articles("/offer")
		w.site.Set("/", testweb.Article("home", "/offer", "http://ads.test/"))
		time.Sleep(2 * day)
		stop()
		w.wantDocuments("/", "/offer")
	})
}

func TestAPageThatFailsAtFirstIsSoonTriedAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/late"))
		w.crawl("/")
		w.articles("/late")
		time.Sleep(6 * time.Minute)
		w.wantNews(func() { w.crawl() }, "added /late")
	})
}

func TestAWatchStopsWhenItsFileIsDeleted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be deleted")
	}
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.articles("/")
		time.AfterFunc(time.Hour, func() { _ = os.Remove(w.opts.Database) })
		_, err := w.try(func(o *Options) { o.Watch, o.For = true, 10*day }, "/")
		if err == nil || !strings.Contains(err.Error(), "crawl.db: it has been deleted") {
			t.Errorf("the crawl ended with %v", err)
		}
	})
}
