package crawler

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// vote has ten of forty pages link to /a, and some others to its copy /b.
func (w *world) vote(forB int) {
	voters := numbered("/v%d", 40)
	w.site.Set("/", testweb.Article("home", voters...))
	w.site.Set("/a", testweb.Article("story"))
	w.site.Set("/b", testweb.Article("story"))
	w.articles("/other")
	for i, voter := range voters {
		target := "/other"
		if i < 10 {
			target = "/a"
		} else if i < 10+forB {
			target = "/b"
		}
		w.site.Set(voter, testweb.Article(i, target))
	}
}

func TestTheThreeElectionCases(t *testing.T) {
	for _, tt := range []struct {
		name      string
		forB      int
		settings  string
		canonical string
	}{
		{"a lower rank joins", 5, "", "/a"},
		{"a slightly higher rank joins", 11, "", "/a"},
		{"a clearly higher rank takes over", 25, "", "/b"},
		{"the margin must be cleared too", 25, "dedup.switch_margin: 100", "/a"},
		{"and so must the ratio", 25, "dedup.switch_ratio: 100", "/a"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.configure(tt.settings)
				w.vote(0)
				w.crawl("/")
				code := w.field("/a", "class")
				w.vote(tt.forB)
				w.refresh()

				w.wantField("/a", "canonical_url", tt.canonical)
				w.wantField("/b", "canonical_url", tt.canonical)
				if tt.canonical == "/a" {
					w.wantField("/b", "class", code)
					w.want(`SELECT new_url FROM elections`)
				} else {
					w.want(`SELECT old_url || new_url || old_class || (new_class <> old_class) FROM elections`, "/a/b"+code+"1")
				}
			})
		})
	}
}

func TestTheRankJobElectsWhileWatching(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("layers.base.interval: 1h")
		w.vote(0)
		stop := w.watch("/")
		time.Sleep(time.Minute)
		w.vote(25)
		time.Sleep(2 * time.Hour)
		w.wantField("/a", "canonical_url", "/b")
		stop()
	})
}

func TestACanonicalIsSucceededOnlyWhenItIsReallyGone(t *testing.T) {
	for _, tt := range []struct {
		name      string
		reply     http.Handler
		refreshes int
		canonical string
		state     string
	}{
		{"404", testweb.Reply{Status: 404}, 1, "/b", "error"},
		{"410", testweb.Reply{Status: 410}, 1, "/b", "error"},
		{"a redirect", testweb.Redirect(302, "/"), 1, "/b", "redirect"},
		{"other content", testweb.Article("rewritten"), 1, "/b", "ok"},
		{"noindex", testweb.Article("story").WithHead(`<meta name=robots content=noindex>`), 1, "/b", "ok"},
		{"naming the copy", testweb.Article("story").WithHead(`<link rel=canonical href=/b>`), 1, "/b", "ok"},
		{"two failures", testweb.Reply{Status: 500}, 2, "/a", "ok"},
		{"a passing 403", testweb.Reply{Status: 403}, 1, "/a", "ok"},
		{"lasting failure", testweb.Reply{Status: 500}, 3, "/b", "error"},
		{"a small edit", testweb.Page{Text: testweb.Article("story").Text + " Updated."}, 1, "/a", "ok"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.site.Set("/", testweb.Article("home", "/a", "/b"))
				w.site.Set("/a", testweb.Article("story"))
				w.site.Set("/b", testweb.Article("story"))
				w.crawl("/")
				w.site.Set("/a", tt.reply)
				for range tt.refreshes {
					w.refresh()
				}
				w.wantField("/b", "canonical_url", tt.canonical)
				w.wantField("/a", "state", tt.state)
			})
		})
	}
}

func TestAnOriginalKeepsItsPlaceIfItsCopyIsRevisedWithIt(t *testing.T) {
	story := func(topic, credit string) testweb.Page { return testweb.Page{Text: testweb.Prose(topic, 320) + credit} }
	for name, c := range map[string]struct {
		copyBefore   testweb.Page
		originalLags bool
		canonical    string
	}{
		"an exact copy":             {copyBefore: story("draft", ""), canonical: "/"},
		"a near copy":               {copyBefore: story("draft", " From our partners."), canonical: "/"},
		"another page is no copy":   {copyBefore: story("other", ""), canonical: "http://b.test/"},
		"the copy was seen to lead": {copyBefore: story("draft", ""), originalLags: true, canonical: "http://b.test/"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				mirror := w.network.Site("b.test")
				w.configure("layers.pins: [{match: b.test, layer: realtime}]", "layers.realtime.interval: 5m")
				w.site.Set("/", story("draft", ""))
				mirror.Set("/", c.copyBefore)
				w.site.Set("/about", testweb.Article("about"))
				w.crawl("/", "/about")
				w.crawl(mirror.URL("/"))

				mirror.Set("/", story("revised", ""))
				time.Sleep(10 * time.Minute)
				w.crawl()
				w.wantField(mirror.URL("/"), "change_count", "1")
				if c.originalLags {
					w.refresh()
				}
				w.later(pagesByPath{"/": story("revised", "")})
				w.wantDocuments(c.canonical, "/about")
			})
		})
	}
}

func TestAnOriginalKeepsItsPlaceOnlyIfItWouldWin(t *testing.T) {
	inWorld(t, func(w *world) {
		mirror := w.network.Site("b.test")
		w.configure("layers.pins: [{match: b.test, layer: realtime}]", "layers.realtime.interval: 5m")
		w.site.Set("/", frontPage(1))
		mirror.Set("/", frontPage(1))
		w.crawl("/")
		w.crawl(mirror.URL("/"))
		mirror.Set("/", frontPage(2))
		time.Sleep(10 * time.Minute)
		w.crawl()
		w.later(pagesByPath{"/": frontPage(2).WithHead(`<link rel="canonical" href="` + mirror.URL("/") + `">`)})
		w.wantDocuments(mirror.URL("/"))
		w.want(`SELECT reason FROM elections`)
	})
}

func TestAProductThatBecomesACopyOfItsSiblingDoesNotReplaceIt(t *testing.T) {
	kettle := func(colour string, euros int) testweb.Page {
		text := fmt.Sprintf("<h1>Kettle, %s</h1><p>Price: %d euros</p><p>%s", colour, euros, testweb.Prose("kettle", 400))
		return testweb.Page{Title: "Kettle, " + colour, Text: text}
	}
	inWorld(t, func(w *world) {
		watchOf(w, pagesByPath{"/red": kettle("red", 10), "/blue": kettle("blue", 20)},
			"layers.pins: [{match: /blue, layer: realtime}]", "layers.realtime.interval: 5m")
		w.site.Set("/blue", kettle("blue", 25))
		time.Sleep(10 * time.Minute)
		w.crawl()
		w.later(pagesByPath{"/red": kettle("blue", 25)})
		w.wantDocuments("/blue")
	})
}

func TestAnHeirThatFollowsItsOriginalIsACopyAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		m := crawlMirrored(w, frontPage(1))
		original := w.column(`SELECT url FROM documents`)[0]
		first, second := w.site, m.mirror
		if original != "/" {
			first, second = second, first
		}
		w.configure("layers.pins: [{match: '^"+first.URL("/")+"', layer: realtime}]", "layers.realtime.interval: 5m")
		first.Set("/", frontPage(2))
		time.Sleep(10 * time.Minute)
		w.crawl()
		w.wantDocuments("/", m.mirror.URL("/"))
		second.Set("/", frontPage(2))
		w.refresh()
		w.wantDocuments(original)
	})
}

func TestACopyOnALiveHostTakesOverFromADeadOne(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("story"))
		w.crawl("/")
		w.network.Site("mirror.test").Set("/", testweb.Article("story"))
		w.crawl("http://mirror.test/")
		w.network.Serve("a.test", nil)
		for range 3 {
			w.wantDocuments("/")
			w.refresh()
		}
		w.wantDocuments("http://mirror.test/")
		w.wantPage("/", "ok", "cannot be reached")
	})
}

func TestRelCanonicalNeverJoinsDifferentPages(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/x", "/y"))
		w.site.Set("/x", testweb.Article("x").WithHead(`<link rel=canonical href="/">`))
		w.site.Set("/y", testweb.Reply{Body: testweb.Article("y").String(), Header: http.Header{
			"Link": {`</style.css>; rel=preload, </x>; rel="canonical"`},
		}})
		w.crawl("/")
		w.wantDocuments("/", "/x", "/y")
		w.wantField("/x", "declared_canonical", "/")
		w.wantField("/y", "declared_canonical", "/x")
	})
}

func TestAClockInTheFooterIsNoChangeAndNoElection(t *testing.T) {
	inWorld(t, func(w *world) {
		story := http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			page := testweb.Article("story", "/", "/copy")
			page.After = fmt.Sprintf("<footer>Served at %s</footer>", time.Now().Format(time.StampMilli))
			page.ServeHTTP(rw, r)
		})
		w.site.Set("/", story)
		w.site.Set("/copy", story)
		w.crawl("/")
		w.refresh()
		w.wantField("/", "change_count", "0")
		w.wantField("/copy", "canonical_url || ' ' || duplicate", "/ near")
		w.want(`SELECT reason FROM elections`)
		w.want(`SELECT kind FROM changes`, "added")
	})
}

func TestTheChangeLogShowsOnlyWhatDocumentsDid(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/a", "/b", "/c"))
		w.site.Set("/a", testweb.Article("story"))
		w.site.Set("/b", testweb.Article("story"))
		w.articles("/c")
		w.crawl("/")
		w.site.Set("/a", testweb.Reply{Status: 410})
		w.site.Set("/c", testweb.Article("new"))
		w.refresh()
		w.want(`SELECT kind || ' ' || url FROM changes WHERE id > 3`, "removed /a", "added /b", "changed /c")
	})
}

func TestRebuildAppliesNewSettingsWithoutFetching(t *testing.T) {
	inWorld(t, func(w *world) {
		w.vote(0)
		w.crawl("/")
		w.vote(25)
		w.site.Set("/a", testweb.Page{Text: testweb.Article("story").Text + "<span class=ad> Buy now.</span>"})
		w.refresh()
		w.wantField("/a", "canonical_url || duplicate", "/bnear")
		hits, changes := len(w.site.Hits()), w.column(`SELECT count(*) FROM changes`)

		rebuild := func(settings ...string) {
			w.configure(settings...)
			if _, err := Rebuild(w.t.Context(), w.opts.Setup); err != nil {
				w.t.Fatal(err)
			}
			w.verify()
		}
		rebuild("dedup.switch_margin: 100") // only being the canonical already keeps /b one
		w.wantField("/a", "canonical_url", "/b")
		w.want(`SELECT count(*) FROM changes`, changes...)
		rebuild("dedup.near: false")
		w.wantField("/a", "canonical_url", "/a")
		rebuild("dedup.near: false", "content.exclude: .ad")
		w.wantField("/a", "duplicate", "exact")
		if got := len(w.site.Hits()); got != hits {
			w.t.Errorf("rebuilding made %d requests", got-hits)
		}
	})
}

func TestSoft404s(t *testing.T) {
	// No list of phrases knows this language, so only the probe can tell.
	unknownLanguage := func(rw http.ResponseWriter, r *http.Request) {
		testweb.Page{Title: "Ojoj", Text: "Ruva tesk " + r.URL.Path + " nilo dakar, vesk omra tal."}.ServeHTTP(rw, r)
	}
	t.Run("are errors, and can recover", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.site.Set("/", testweb.Article("home", "/brief", "/dead/one", "/dead/two", "/dead/three"))
			w.site.Set("/brief", testweb.Page{Title: "Hours", Text: "Open from nine to five."})
			w.site.SetFallback(unknownLanguage)
			w.crawl("/")
			w.wantDocuments("/", "/brief")
			w.wantPage("/dead/one", "error", "soft 404")
			w.articles("/dead/one")
			w.refresh()
			w.wantDocuments("/", "/brief", "/dead/one")
		})
	})
	t.Run("never include a front page that a site serves at every path", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.site.SetFallback(testweb.Page{Title: "Shop", Text: "We sell hats.", Links: []string{"/one", "/two"}}.ServeHTTP)
			w.crawl("/")
			w.wantDocuments("/")
		})
	})
	t.Run("need no probe on a site without brief pages", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.vote(0)
			w.crawl("/")
			for _, hit := range w.site.Hits() {
				if strings.Contains(hit.Path, "probe") {
					w.t.Errorf("asked for %s", hit.Path)
				}
			}
		})
	})
}

func TestAChallengeServedOnceDoesNotReplaceADocument(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/")
		w.crawl("/")
		w.site.Set("/", testweb.Page{Title: "Just a moment...", Text: "Checking your browser before accessing the site."})
		w.refresh()
		w.want(`SELECT text FROM documents`, testweb.Article("/").Text)
	})
}
