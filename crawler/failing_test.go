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
	w.site.Set("/notice", notices(20))
	w.site.Set("/other", testweb.Article("other"))
	w.site.Set("/map.xml", w.sitemap(time.Time{}, "/q"))
	watchOf(w, pagesByPath{"/p": answers[0], "/q": testweb.Article("q"), "/r": testweb.Article("r")})
	for _, answer := range answers[1:] {
		w.later(pagesByPath{"/p": answer})
		w.later(nil)
	}
}

func TestASeedThatWorksAgainIsNotFailing(t *testing.T) {
	gone, holding := http.NotFoundHandler(), notices(20)
	for name, answers := range map[string][]http.Handler{
		"a list that starts afresh, and grows":     {testweb.Article("old notices"), notices(60), notices(100)},
		"a brief list after an empty one":          {testweb.Article("old notices"), notices(5), notices(50), testweb.Page{Title: "Notices", Text: testweb.Prose("new", 50)}},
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

func TestASitemapThatMovesIsFailingUnlessItLeadsToAnother(t *testing.T) {
	for target, failing := range map[string][]string{"/map.xml": nil, "/q": {"/p"}} {
		t.Run(target, func(t *testing.T) {
			inWorld(t, func(w *world) {
				answerInTurn(w, w.sitemap(time.Time{}, "/q"), movedTo(target))
				w.want(`SELECT url FROM _failing_pages`, failing...)
			})
		})
	}
}

func TestASeedWithoutItsContentIsFailingUntilThatIsAccepted(t *testing.T) {
	busy := func(id string) http.Handler {
		return testweb.Page{Text: testweb.Prose("busy", 20) + " Request " + id}
	}
	for name, answers := range map[string][]http.Handler{
		"it was shortened":                            {notices(300), notices(20)},
		"a holding page whose id varies":              {notices(300), busy("ab"), busy("cdefghij")},
		"a notice that gets an update":                {notices(300), busy("1"), busy("1. This takes longer than we had planned.")},
		"a noindex page that grows":                   {notices(300), notices(300).WithHead(noindex), notices(320).WithHead(noindex)},
		"its first answer was a detour to a notice":   {detourTo("/notice"), notices(300), detourTo("/notice")},
		"a notice that becomes a redirect to one":     {notices(300), notices(20), detourTo("/notice")},
		"a noindex page that grows back":              {testweb.Article("old notices"), notices(60).WithHead(noindex), notices(100).WithHead(noindex)},
		"it came late, and redirects to another seed": {http.NotFoundHandler(), priced(10), movedTo("/q")},
		"it redirects to an older page":               {priced(10), http.NotFoundHandler(), movedTo("/q")},
		"it redirects elsewhere once again":           {priced(10), detourTo("/other"), priced(10), detourTo("/other")},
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

func TestASelectedTextRecoversWithItsNextValue(t *testing.T) {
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
		w.later(notice("Sold out"))
		w.later(nil)
		w.later(notice("In stock"))
		w.want(`SELECT url FROM _failing_pages`)
	})
}

func TestWhatASeedOnceRedirectedToMayBeDeleted(t *testing.T) {
	for name, answers := range map[string][]http.Handler{
		"a maintenance page":        {priced(10), detourTo("/other"), priced(10)},
		"an earlier release":        {detourTo("/other"), detourTo("/new")},
		"one that it had moved to":  {movedTo("/other"), movedTo("/new")},
		"one from before a failure": {detourTo("/other"), http.NotFoundHandler(), detourTo("/new")},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				answerInTurn(w, answers...)
				w.later(pagesByPath{"/other": http.NotFoundHandler()})
				w.want(`SELECT url FROM events WHERE url LIKE '%/other'`)
			})
		})
	}
}

func TestWhereASeedHasMovedOrAnotherLeadsStaysASeed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/moved", priced(10))
		w.articles("/shared")
		watchOf(w, pagesByPath{"/": testweb.Article("home"), "/a": priced(10), "/b": detourTo("/shared")})
		w.site.Set("/c", detourTo("/shared"))
		w.crawl("/c")
		w.later(pagesByPath{"/a": movedTo("/moved")})
		w.later(pagesByPath{"/a": movedTo("/"), "/b": testweb.Article("b")})
		w.later(pagesByPath{"/moved": http.NotFoundHandler(), "/shared": http.NotFoundHandler()})
		w.want(`SELECT url FROM _failing_pages WHERE is_seed`, "/moved", "/shared")
	})
}

func TestAFormerTargetStaysASeedWhileItsSeedIsFailing(t *testing.T) {
	inWorld(t, func(w *world) {
		answerInTurn(w, notices(300), detourTo("/other"), notices(300), notices(20))
		w.later(pagesByPath{"/other": http.NotFoundHandler()})
		w.want(`SELECT url FROM _failing_pages WHERE is_seed`, "/p", "/other")
	})
}

func TestAFormerTargetOnAnotherSiteStaysASeed(t *testing.T) {
	inWorld(t, func(w *world) {
		other := w.network.Site("b.test")
		other.Set("/", testweb.Article("b"))
		answerInTurn(w, movedTo(other.URL("/")), movedTo("/new"))
		other.Set("/", http.NotFoundHandler())
		w.later(nil)
		w.want(`SELECT url FROM _failing_pages WHERE is_seed`, other.URL("/"))
	})
}

func TestATargetThatGoesWithItsSeedIsFailing(t *testing.T) {
	for name, answer := range map[string]http.Handler{"a notice": notices(12), "a detour": detourTo("/q")} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.articles("/kettle/")
				watchOf(w, pagesByPath{"/kettle": detourTo("/kettle/"), "/q": testweb.Article("q"), "/r": testweb.Article("r")})
				w.later(pagesByPath{"/kettle": answer})
				w.later(pagesByPath{"/kettle/": answer})
				w.later(nil)
				w.want(`SELECT url FROM _failing_pages WHERE is_seed`, "/kettle/")
			})
		})
	}
}

func TestTheSeedsOfAHoldThatIsAcceptedAreNotFailing(t *testing.T) {
	inWorld(t, func(w *world) {
		watchOf(w, pagesByPath{"/p": testweb.Article("p"), "/q": testweb.Article("q")})
		w.later(pagesByPath{"/p": notices(20), "/q": priced(10)})
		w.crawlWith(func(o *Options) { o.AcceptOutages = true })
		w.want(`SELECT type FROM events`, "site.held", "site.recovered")
	})
}

func TestAcceptingOutagesStoresNoLogin(t *testing.T) {
	inWorld(t, func(w *world) {
		w.crawlCorpus(6)
		w.later(pagesByPath{"/1": detourTo("/login"), "/2": detourTo("/login"), "/login": testweb.Page{Text: `Please sign in.<form><input type="password"></form>`}})
		w.later(nil)
		w.crawlWith(func(o *Options) { o.AcceptOutages = true })
		w.later(nil)
		w.wantPage("/login", "error", "it is a login page")
		w.want(`SELECT url FROM _page WHERE lost_at`, "/1", "/2")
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
