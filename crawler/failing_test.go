package crawler

import (
	"net/http"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func detourTo(path string) testweb.Reply { return testweb.Redirect(http.StatusFound, path) }

func notices(words int) testweb.Page {
	return testweb.Page{Title: "Notices", Text: testweb.Prose("notices", words)}
}

// answerInTurn crawls the seed /p, among others, and has it give each later answer twice.
func answerInTurn(w *world, answers ...http.Handler) {
	w.t.Helper()
	w.site.Set("/new", priced(10))
	w.site.Set("/other", testweb.Article("other"))
	w.site.Set("/map.xml", w.sitemap(time.Time{}, "/q"))
	watchOf(w, pagesByPath{"/p": answers[0], "/q": testweb.Article("q"), "/r": testweb.Article("r")})
	for _, answer := range answers[1:] {
		w.later(pagesByPath{"/p": answer})
		w.later(nil)
	}
}

func TestASeedThatWorksAgainIsNotFailing(t *testing.T) {
	gone, holding := http.NotFoundHandler(), testweb.Article("holding page")
	for name, answers := range map[string][]http.Handler{
		"a list that starts afresh, and grows":     {testweb.Article("old notices"), notices(50), notices(70)},
		"a redirect that was gone":                 {movedTo("/new"), gone, movedTo("/new")},
		"a temporary redirect that was gone":       {detourTo("/new"), gone, detourTo("/new")},
		"a redirect that was a holding page":       {movedTo("/new"), holding, movedTo("/new")},
		"a page that is redirected only days late": {priced(10), gone, detourTo("/new")},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				answerInTurn(w, answers...)
				w.want(`SELECT url FROM _failing_pages`)
				w.want(`SELECT sum(type = 'page.failing') IS sum(type = 'page.recovered') FROM events`, "1")
			})
		})
	}
}

func TestASitemapThatMovesIsNotFailing(t *testing.T) {
	inWorld(t, func(w *world) {
		answerInTurn(w, w.sitemap(time.Time{}, "/q"), movedTo("/map.xml"))
		w.want(`SELECT url FROM _failing_pages`)
	})
}

func TestASeedWithoutItsContentIsFailingUntilThatIsAccepted(t *testing.T) {
	busy := func(id string) http.Handler {
		return testweb.Page{Text: testweb.Prose("busy", 20) + " Request " + id}
	}
	for name, answers := range map[string][]http.Handler{
		"it was shortened":                  {notices(300), notices(20)},
		"a holding page whose id varies":    {notices(300), busy("ab"), busy("cdefghij")},
		"it redirects to an older page":     {priced(10), http.NotFoundHandler(), movedTo("/q")},
		"it redirects elsewhere once again": {priced(10), detourTo("/other"), priced(10), detourTo("/other")},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				answerInTurn(w, answers...)
				w.want(`SELECT url FROM _failing_pages`, "/p")
				w.crawlWith(func(o *Options) { o.AcceptOutages = true })
				w.later(nil)
				w.want(`SELECT url FROM _failing_pages`)
				w.want(`SELECT type FROM events WHERE type <> 'page.changed' ORDER BY id DESC LIMIT 1`, "page.recovered")
			})
		})
	}
}

func TestASelectedTextThatGrowsBackHasRecovered(t *testing.T) {
	inWorld(t, func(w *world) {
		notice := func(text string) pagesByPath {
			return pagesByPath{"/p": testweb.Page{Title: "Notices", Text: testweb.Prose("p", 80) + `<p class="notice">` + text}}
		}
		long := notice("From 3 May, " + testweb.Prose("notice", 45))
		watchOf(w, long, "content.pages: [{match: /, include: [.notice]}]")
		w.later(notice("Error"))
		w.later(nil)
		w.later(long)
		w.want(`SELECT type FROM events`, "page.failing", "page.recovered")
	})
}

const seedsSQL = `SELECT url FROM _pages WHERE is_seed`

func TestWhatASeedOnceRedirectedToIsNoSeed(t *testing.T) {
	for name, answers := range map[string][]http.Handler{
		"a maintenance page":       {priced(10), detourTo("/other"), priced(10)},
		"an earlier release":       {detourTo("/other"), detourTo("/new")},
		"one that it had moved to": {movedTo("/other"), movedTo("/new")},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				answerInTurn(w, answers...)
				w.want(seedsSQL + ` AND url LIKE '%/other'`)
				w.later(pagesByPath{"/other": http.NotFoundHandler()})
				w.want(`SELECT url FROM events WHERE url LIKE '%/other'`)
			})
		})
	}
}

func TestWhereASeedHasMovedOrAnotherLeadsStaysASeed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/moved", "/shared")
		watchOf(w, pagesByPath{"/a": movedTo("/moved"), "/b": detourTo("/shared"), "/c": detourTo("/shared")})
		w.later(pagesByPath{"/a": testweb.Article("default page"), "/b": testweb.Article("b")})
		w.want(seedsSQL, "/a", "/b", "/c", "/moved", "/shared")
		w.later(pagesByPath{"/c": testweb.Article("c")})
		w.want(seedsSQL, "/a", "/b", "/c", "/moved")
	})
}

func TestASeedThatRedirectsToAnOlderPageStaysFailing(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := w.crawlCorpus(3)
		w.site.Set("/p", priced(10))
		w.crawl("/p")
		w.later(pagesByPath{"/p": movedTo(paths[0])})
		w.later(nil)
		w.want(`SELECT type FROM events`, "page.failing")
	})
}
