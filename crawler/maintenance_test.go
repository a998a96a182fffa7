package crawler

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

func (w *world) wantStoredSelectors(want string) {
	w.t.Helper()
	w.withDB(func(db *storage.DB) {
		if got := fmt.Sprint(must(storage.StoredSettings(w.t.Context(), db))(w.t).Content.Exclude); got != want {
			w.t.Errorf("content.exclude is stored as %s, want %s", got, want)
		}
	})
}

func TestRankAndRebuildWithoutTheConfigLoseNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("history: {keep: 0}", "content: {exclude: [aside]}")
		w.articles("/")
		w.crawl("/")
		time.Sleep(100 * day)

		w.configure()
		must(Rank(w.t.Context(), w.opts.Setup))(w.t)
		w.wantStoredSelectors("[aside]")

		w.configure("content: {exclude: [nav]}")
		cancelled, cancel := context.WithCancel(w.t.Context())
		cancel()
		if _, err := Rebuild(cancelled, w.opts.Setup); err == nil {
			w.t.Error("a cancelled rebuild succeeded")
		}
		w.wantStoredSelectors("[aside]")
		must(Rebuild(w.t.Context(), w.opts.Setup))(w.t)
		w.wantStoredSelectors("[nav]")
		w.want(`SELECT url FROM fetches`, "/")
	})
}

func TestTheSelectorsOfARebuildStay(t *testing.T) {
	inWorld(t, func(w *world) {
		page := testweb.Article("home")
		w.site.Set("/", page)
		w.crawl("/")
		page.Text += "<p class=extra>" + testweb.Prose("extra", 30)
		w.site.Set("/", page)
		w.refresh()
		w.want(`SELECT count(old_text) FROM _page`, "1")

		w.configure("content: {exclude: [.extra]}")
		must(Rebuild(w.t.Context(), w.opts.Setup))(w.t)
		w.want(`SELECT count(old_text) FROM _page`, "0")
		w.opts.ConfigFile = ""
		w.refresh()
		w.want(`SELECT kind FROM changes`, "added", "changed", "changed") // the edit and the rebuild
	})
}

func TestStoppingACrawlAsItStartsIsNoError(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/")
		w.crawl("/")
		stopped, stop := context.WithCancel(w.t.Context())
		stop()
		must(Crawl(stopped, w.opts))(w.t)
	})
}

func TestAShellIsStillFlaggedAfterAPassingFailure(t *testing.T) {
	inWorld(t, func(w *world) {
		shell := testweb.Reply{Body: `<html><title>App</title><div id=root></div><script src=app.js></script>`}
		w.site.Set("/", shell)
		w.crawl("/")
		w.site.Set("/", testweb.Reply{Status: http.StatusInternalServerError})
		w.refresh()
		w.wantPage("/", "ok", "HTTP 500")
		w.site.Set("/", shell)
		w.refresh()
		w.wantPage("/", "ok", "needs rendering")
	})
}
