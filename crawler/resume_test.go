package crawler

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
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

func TestResumeTakesTheLastSettings(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/tag/x", "/print"))
		w.articles("/tag/x", "/print")
		w.configure("scope.exclude: /tag/", "fetch.sites: {host: a.test, headers: {X-Key: open}}")
		w.crawl("/")
		resume := func(o *Options) { withoutConfig(o); o.Resume, o.Set = true, []string{"scope.exclude+=/print"} }
		w.crawlWith(resume)
		w.wantDocuments("/")
		if hits := w.site.Hits("/"); len(hits) != 2 || hits[1].Header.Get("X-Key") != "open" {
			t.Errorf("the resumed crawl did not send the site's header: %v", hits)
		}

		must(0, os.Remove(w.opts.ConfigFile))(w.t)
		_, err := w.try(resume)
		if _, ok := errors.AsType[*ConfigError](err); !ok || !strings.Contains(err.Error(), "fetch.sites") {
			t.Errorf("without the file that has the login, resuming gave %v", err)
		}
	})
}

func TestOnlyAnInterruptedCrawlResumesByItself(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/tag/x"))
		w.articles("/tag/x")
		w.configure("scope.exclude: /tag/")
		stop := w.watch("/")
		time.Sleep(10 * time.Second)
		stop()
		w.crawlWith(withoutConfig)
		w.wantLog("taking over from the last crawl: scope.exclude=[/tag/]")
		w.wantHits("/tag/x", 0, 0)

		w.crawlWith(withoutConfig)
		w.wantLog("dropping settings that the last crawl had: scope.exclude")
		w.wantHits("/tag/x", 1, 1)
	})
}

func TestAForgottenConfigDoesNoLastingHarm(t *testing.T) {
	inWorld(t, func(w *world) {
		serve := func(topic string) {
			page := testweb.Article(topic)
			page.Text += `</p><p class="scores">Three goals were scored in the second half today.`
			w.site.Set("/", page)
		}
		serve("monday")
		w.configure("content.exclude: .scores", "history.keep: 0")
		w.crawl("/")
		time.Sleep(40 * day)
		serve("tuesday")
		w.crawlWith(withoutConfig)
		w.want(`SELECT count(*) FROM documents WHERE text LIKE '%Three goals%'`, "1")
		w.crawlWith(withoutConfig)
		w.want(`SELECT count(*) FROM fetches WHERE url LIKE '%/'`, "3")

		w.crawl()
		w.want(`SELECT count(*) FROM documents WHERE text LIKE '%Three goals%'`, "0")
		w.wantHits("/", 3, 3)
		w.wantField("/", "change_count", "1")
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
		if n := strings.Count(w.log.String(), "--include '/docs/'"); n != 1 {
			t.Errorf("the hint at the path was given %d times, want once", n)
		}
	})
}

func TestMarkdownFollowsTheSelectorsThatAPageWasReadWith(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/shop", product(1, priceOf(10)))
		w.configure(priceSelectors)
		w.crawl("/shop")
		w.crawlWith(func(o *Options) { o.ConfigFile = "" })
		var got []string
		for change, err := range Changes(w.t.Context(), w.opts.Database, 0) {
			got = append(got, must(change, err)(w.t).Markdown)
		}
		if len(got) != 1 || strings.TrimSpace(got[0]) != "It costs 10 euros.\n\nIn stock." {
			w.t.Errorf("after a crawl without the config, the Markdown is %q", got)
		}
	})
}

func TestTheSameConfigTakesNothingOver(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/")
		w.configure("layers.daily.interval: 12h")
		w.crawl("/")
		w.crawl()
		if log := w.log.String(); strings.Contains(log, "the last crawl") {
			w.t.Errorf("the log speaks of the last crawl's settings:\n%s", log)
		}
	})
}
