package crawler

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// A page loses its content if another's text takes its place. These pages share a text for good reasons.

func (w *world) wantNoAlarm() {
	w.t.Helper()
	w.want(`SELECT type || ' ' || url FROM events WHERE type <> 'page.changed'`)
	w.want(`SELECT url FROM _page WHERE lost_at`)
}

func frontPage(edition int) testweb.Page {
	return testweb.Page{Title: "The news", Text: testweb.Prose(edition, 200)}
}

// mirrored is a page on the first site and on its mirror, and both are seeds.
type mirrored struct {
	*world
	mirror *testweb.Site
}

func crawlMirrored(w *world, page http.Handler) mirrored {
	w.t.Helper()
	m := mirrored{w, w.network.Site("mirror.test")}
	w.configure("fetch.retries: 0")
	w.site.Set("/", page)
	m.mirror.Set("/", page)
	w.crawl("/", m.mirror.URL("/"))
	return m
}

func (m mirrored) publish(original, mirrored http.Handler) {
	m.t.Helper()
	m.mirror.Set("/", mirrored)
	m.later(pagesByPath{"/": original})
}

func TestSeedsThatAreCopiesLoseNothingInAFirstCrawl(t *testing.T) {
	inWorld(t, func(w *world) {
		crawlMirrored(w, frontPage(1))
		w.want(`SELECT size FROM classes`, "2")
		w.wantNoAlarm()
	})
}

func TestNewPagesThatAreCopiesLoseNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := w.crawlCorpus(3, "layers.pins: [{match: /new, layer: daily}]")
		w.later(pagesByPath{
			"/":    testweb.Article("home", append(paths, "/new", "/new/print")...),
			"/new": testweb.Article("new"), "/new/print": testweb.Article("new"),
		})
		w.want(`SELECT size FROM classes WHERE size > 1`, "2")
		w.wantNoAlarm()
	})
}

func TestCopiesThatReturnTogetherHaveRecovered(t *testing.T) {
	inWorld(t, func(w *world) {
		both := func(page http.Handler) pagesByPath { return pagesByPath{"/p": page, "/p/print": page} }
		pages := both(frontPage(1))
		pages["/q"], pages["/r"] = testweb.Article("q"), testweb.Article("r")
		watchOf(w, pages)
		w.later(both(http.NotFoundHandler()))
		w.later(both(frontPage(1)))
		w.want(`SELECT url FROM events WHERE type = 'page.recovered'`, "/p", "/p/print")
	})
}

func TestAMirrorThatLagsLosesNothing(t *testing.T) {
	for name, editions := range map[string][][2]http.Handler{
		"it catches up":               {{frontPage(2), frontPage(1)}, {frontPage(2), frontPage(1)}, {frontPage(2), frontPage(2)}},
		"it has missed an edition":    {{frontPage(2), frontPage(1)}, {frontPage(3), frontPage(1)}, {frontPage(3), frontPage(1)}, {frontPage(3), frontPage(3)}},
		"with a new title":            {{testweb.Article(2), frontPage(1)}, {testweb.Article(2), testweb.Article(2)}},
		"as the original is replaced": {{frontPage(2), frontPage(1)}, {frontPage(3), frontPage(3)}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				m := crawlMirrored(w, frontPage(1))
				for _, edition := range editions {
					m.publish(edition[0], edition[1])
				}
				w.want(`SELECT size FROM classes`, "2")
				w.wantNoAlarm()
			})
		})
	}
}

func TestAFrontPageThatShowsTheLatestPostLosesNothing(t *testing.T) {
	for name, postIsFirst := range map[string]bool{"the post is found first": true, "both at once": false} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				watchOf(w, pagesByPath{"/": testweb.Article(1), "/1": testweb.Article(1), "/about": testweb.Article("about")})
				time.Sleep(time.Hour)
				w.site.Set("/", testweb.Article(2))
				w.site.Set("/2", testweb.Article(2))
				if postIsFirst {
					w.crawl("/2")
				}
				w.crawlWith(func(o *Options) { o.Refresh = true }, "/2")
				w.wantField("/", "change_count", "1")
				w.wantNoAlarm()
			})
		})
	}
}

func TestProductsThatSayTheSameLoseNothing(t *testing.T) {
	const in, out = "In stock", "Sold out"
	for name, states := range map[string][][2]string{
		"one after the other": {{in, out}, {in, out}, {in, in}},
		"at once":             {{out, out}, {in, in}},
		"from other states":   {{out, "Coming soon"}, {in, in}},
		"in place of a price": {{"12 euros", in}, {"12 euros", in}, {in, in}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				shop := func(stock [2]string) pagesByPath {
					pages := pagesByPath{}
					for i, path := range []string{"/kettle", "/toaster"} {
						pages[path] = testweb.Page{Title: path, Text: testweb.Prose(path, 80) + `<p class="stock">` + stock[i]}
					}
					return pages
				}
				watchOf(w, shop(states[0]), "content.pages: [{match: /, include: [.stock]}]")
				for _, stock := range states[1:] {
					w.later(shop(stock))
				}
				w.want(`SELECT text FROM documents`, in, in)
				w.wantNoAlarm()
			})
		})
	}
}

func TestProductsThatSellOutInTurnLoseOnlyASelector(t *testing.T) {
	inWorld(t, func(w *world) {
		soldOut := testweb.Page{Title: "Product", Text: `<p class="stock">Sold out</p>`}
		watchOf(w, pagesByPath{"/shop/1": product(1, priceOf(1)), "/shop/2": product(2, priceOf(2))}, priceSelectors)
		w.later(pagesByPath{"/shop/1": soldOut})
		w.later(nil)
		w.later(pagesByPath{"/shop/2": soldOut})
		w.want(`SELECT type FROM events`, "selector.lost", "selector.lost")
	})
}

func TestStatusPagesThatSayTheSameLoseNothing(t *testing.T) {
	const fine, slow, down = "All systems are working.", "Requests are slow, and we are looking into it.", "Our data centre has lost power."
	inWorld(t, func(w *world) {
		status := func(api, web string) pagesByPath {
			return pagesByPath{
				"/api": testweb.Page{Title: "API", Text: api}, "/web": testweb.Page{Title: "Web", Text: web}, "/git": testweb.Page{Title: "Git", Text: fine},
			}
		}
		watchOf(w, status(fine, fine))
		for _, pages := range []pagesByPath{status(slow, fine), status(fine, fine), status(slow, down), status(fine, fine)} {
			w.later(pages)
		}
		w.wantField("/api", "change_count", "4")
		w.wantNoAlarm()
	})
}

func TestACopyThatCatchesUpLosesNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		watchOf(w, pagesByPath{"/": frontPage(1), "/cached": frontPage(1), "/about": testweb.Article("about")})
		w.later(pagesByPath{"/": frontPage(2)})
		w.later(nil)
		w.later(pagesByPath{"/cached": frontPage(2)})
		w.wantNoAlarm()
	})
}

func TestAHoldingPageOnOldPagesCountsForANewOneToo(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := w.crawlCorpus(6)
		holding := testweb.Article("holding page")
		w.later(pagesByPath{"/": testweb.Article("home", append(paths, "/new")...), "/1": holding, "/2": holding, "/new": holding})
		w.want(`SELECT url FROM schedule WHERE why LIKE '%lost its content%'`, "/1", "/2", "/new")
	})
}

func TestASeedThatGivesAnotherPagesTextIsFailing(t *testing.T) {
	inWorld(t, func(w *world) {
		watchOf(w, pagesByPath{"/": testweb.Article("home"), "/p": priced(10), "/q": testweb.Article("q")})
		w.later(pagesByPath{"/p": testweb.Article("home")})
		w.want(`SELECT url FROM events WHERE type = 'page.failing'`, "/p")
	})
}

func TestASeedThatIsParkedLikeAnotherIsFailing(t *testing.T) {
	inWorld(t, func(w *world) {
		parked, other := testweb.Article("for sale"), w.network.Site("b.test")
		other.Set("/", parked)
		w.articles("/", "/about")
		w.crawl("/", "/about", other.URL("/"))
		w.later(pagesByPath{"/": parked})
		w.want(`SELECT url FROM events WHERE type = 'page.failing'`, "/")
	})
}

func TestSitesWithOneTitleAreNoMirrorsByThat(t *testing.T) {
	for name, c := range map[string]struct {
		title, outageTitle string // HOST stands for the site's name
		editions           int
	}{
		"they have never changed": {"Acme", "Acme", 1}, "they have no title": {"", "", 2},
		"each keeps its own": {"HOST", "HOST", 2}, "a portal replaces it": {"Acme", "Sign in", 2},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				serve := func(title string, topic func(host string) string) {
					for _, host := range numbered("s%d.test", 3) {
						w.network.Site(host).Set("/", testweb.Page{Title: strings.ReplaceAll(title, "HOST", host), Text: testweb.Prose(topic(host), 120)})
					}
					time.Sleep(time.Hour)
					w.crawlWith(func(o *Options) { o.Refresh = true }, numbered("http://s%d.test/", 3)...)
				}
				for edition := range c.editions {
					serve(c.title, func(host string) string { return fmt.Sprint(host, edition) })
				}
				serve(c.outageTitle, func(string) string { return "maintenance" })
				w.want(`SELECT count(*) FROM _outages`, "3")
			})
		})
	}
}

func TestBriefPagesThatShareATitleOrOutlastAHoldAreFailing(t *testing.T) {
	for name, c := range map[string]struct {
		title func(path string) string
		hit   []string
	}{
		"one title": {func(string) string { return "Acme" }, []string{"/0", "/1"}},
		"a hold":    {func(path string) string { return path }, []string{"/0", "/1", "/2"}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				good, bad := pagesByPath{}, pagesByPath{}
				for _, path := range numbered("/%d", 3) {
					good[path] = testweb.Page{Title: c.title(path), Text: testweb.Prose(path, 45)}
				}
				for _, path := range c.hit {
					bad[path] = testweb.Page{Title: c.title(path), Text: testweb.Prose("maintenance", 30)}
				}
				watchOf(w, good)
				w.later(bad)
				time.Sleep(4 * day)
				w.later(nil)
				w.want(`SELECT count(*) >= 2 FROM _failing_pages`, "1")
			})
		})
	}
}

func TestFilesThatBecomeOneErrorAreFailing(t *testing.T) {
	message := func(topic string) http.Handler {
		return testweb.Reply{Type: "application/json", Body: fmt.Sprintf(`{"message": %q}`, testweb.Prose(topic, 25))}
	}
	inWorld(t, func(w *world) {
		watchOf(w, pagesByPath{"/a": message("a"), "/b": message("b"), "/c": message("c")})
		w.later(pagesByPath{"/a": message("expired"), "/b": message("expired")})
		w.want(`SELECT url FROM _failing_pages`, "/a", "/b")
	})
}

func TestABriefPageThatGetsAnothersTitleTooIsFailing(t *testing.T) {
	inWorld(t, func(w *world) {
		watchOf(w, pagesByPath{"/": notices(30), "/p": priced(10), "/q": testweb.Article("q")})
		w.later(pagesByPath{"/p": notices(30)})
		w.want(`SELECT url FROM _failing_pages`, "/p")
	})
}

func TestSelectedWordsUnderAnotherTitleAreHeld(t *testing.T) {
	stock := func(title, text string) testweb.Page {
		return testweb.Page{Title: title, Text: `<p class="stock">` + text}
	}
	inWorld(t, func(w *world) {
		watchOf(w, pagesByPath{"/a": stock("Kettle", "In stock"), "/b": stock("Toaster", "Sold out")}, "content.pages: [{match: /, include: [.stock]}]")
		w.later(pagesByPath{"/a": stock("Shop", "Back soon"), "/b": stock("Shop", "Back soon")})
		w.want(`SELECT type FROM events`, "site.held")
	})
}
