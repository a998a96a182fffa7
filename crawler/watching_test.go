package crawler

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// watchOf crawls some pages, which the paths name, as seeds. It gives a receiver that has got nothing yet.
func watchOf(w *world, pages map[string]http.Handler, settings ...string) *hookReceiver {
	w.t.Helper()
	receiver := newHookReceiver(w)
	w.configure(append(settings, "fetch.retries: 0", "notify.webhooks: [{url: 'http://hook.test/', secret_env: SECRET}]")...)
	for path, page := range pages {
		w.site.Set(path, page)
	}
	w.crawl(slices.Sorted(maps.Keys(pages))...)
	receiver.events = nil
	return receiver
}

// later edits pages, and fetches all again after an hour.
func (w *world) later(pages map[string]http.Handler) {
	w.t.Helper()
	time.Sleep(time.Hour)
	for path, page := range pages {
		w.site.Set(path, page)
	}
	w.refresh()
}

type pagesByPath = map[string]http.Handler

func priced(euros int) testweb.Page {
	return testweb.Page{Title: "Plans", Text: fmt.Sprintf("It costs %d euros.</p><p>%s", euros, testweb.Prose("plans", 8))}
}

func priceDiff(from, to int) string {
	return fmt.Sprintf("Plans ~ It costs [-%d-]{+%d+} euros.\n  %s", from, to, testweb.Prose("plans", 8))
}

const noindex = `<meta name="robots" content="noindex">`

func TestAWatchedPageThatIsNoDocumentTellsOfItsChanges(t *testing.T) {
	inWorld(t, func(w *world) {
		all := func(euros int) pagesByPath {
			page := priced(euros).WithHead(noindex)
			return pagesByPath{"/pinned": page, "/other": page, "/seed": page}
		}
		for path, page := range all(10) {
			w.site.Set(path, page)
		}
		receiver := watchOf(w, pagesByPath{"/": testweb.Article("home", "/pinned", "/other"), "/seed": all(10)["/seed"]})
		w.configure("layers.pins: [{match: /pinned, layer: daily}]", "history.versions: 2", hookConfigFor("match: pinned|other"))
		w.later(all(20))
		receiver.want("page.changed http://a.test/pinned " + priceDiff(10, 20))
		w.later(all(30))
		w.want(`SELECT url || ' ' || version FROM versions WHERE title = 'Plans' ORDER BY 1`, "/pinned 2", "/pinned 3", "/seed 2", "/seed 3")

		receiver.events = nil
		w.later(pagesByPath{"/pinned": priced(30)})
		receiver.want("document.added http://a.test/pinned Plans")
	})
}

func hookConfigFor(members string) string {
	return "notify.webhooks: [{url: 'http://hook.test/', secret_env: SECRET, " + members + "}]"
}

func TestAPageThatMovesGoesOnWithItsVersions(t *testing.T) {
	inWorld(t, func(w *world) {
		receiver := watchOf(w, pagesByPath{"/a": priced(10)})
		w.later(pagesByPath{"/a": priced(20)})
		receiver.events = nil
		w.configure(hookConfigFor("events: [document.changed]"))
		w.later(pagesByPath{"/a": movedTo("/b"), "/b": priced(30)})
		receiver.want("document.added http://a.test/b " + priceDiff(20, 30))
		w.later(pagesByPath{"/b": movedTo("/a"), "/a": priced(40)})
		w.later(nil)
		if last := receiver.events[len(receiver.events)-1]; !strings.HasSuffix(last, "/a "+priceDiff(30, 40)) { // whichever is fetched first
			t.Errorf("the move back gave %q", receiver.events)
		}
		receiver.events = nil
		w.later(pagesByPath{"/a": movedTo("/c"), "/c": priced(40)})
		receiver.want()
		w.want(`SELECT previous_url FROM changes WHERE kind = 'added' AND previous_url NOT NULL`, "/a", "/b", "/a")
		w.want(`SELECT version || substr(text, 9, 3) FROM versions WHERE url LIKE '%/c' ORDER BY 1`, "1 10", "2 20", "3 30", "4 40")
		w.want(`SELECT type FROM events`)
	})
}

func TestAWatchLooksThroughATemporaryRedirect(t *testing.T) {
	inWorld(t, func(w *world) {
		receiver := watchOf(w, pagesByPath{"/a": priced(40)})
		w.configure(hookConfigFor("events: ['*.changed', 'page.*']"))
		w.later(pagesByPath{"/a": detourTo("/sale"), "/sale": priced(35)})
		receiver.want("page.changed http://a.test/a " + priceDiff(40, 35))
		w.later(pagesByPath{"/sale": priced(30)})
		receiver.want("document.changed http://a.test/sale " + priceDiff(35, 30))
		w.later(pagesByPath{"/a": detourTo("/same"), "/same": priced(30)})
		receiver.want()
		w.later(pagesByPath{"/a": detourTo("/last"), "/last": priced(25)})
		receiver.want("page.changed http://a.test/a " + priceDiff(30, 25))
		w.later(pagesByPath{"/a": priced(40)})
		receiver.want("document.added http://a.test/a " + priceDiff(25, 40))
		w.want(`SELECT previous_url FROM changes WHERE previous_url NOT NULL`)
	})
}

func TestASeedThatOnlyRedirectsTellsOfANewTarget(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/v1", priced(10))
		receiver := watchOf(w, pagesByPath{"/latest": testweb.Redirect(http.StatusFound, "/v1")})
		w.configure(hookConfigFor("events: ['*.changed', 'page.*']"))
		w.later(nil)
		w.later(pagesByPath{"/latest": testweb.Redirect(http.StatusFound, "/v2"), "/v2": priced(20)})
		receiver.want("page.changed http://a.test/latest " + priceDiff(10, 20))
	})
}

func TestAMoveIsSeenAfterTheNewPageWasFound(t *testing.T) {
	inWorld(t, func(w *world) {
		const selectors = "content.pages: [{match: /shop, include: [p]}]" // so that the two are no copies
		w.site.Set("/shop1", priced(10))
		receiver := watchOf(w, pagesByPath{"/": testweb.Article("home", "/shop1")}, selectors)
		time.Sleep(time.Hour)
		w.site.Set("/shop1", movedTo("/shop2"))
		w.site.Set("/shop2", priced(20))
		w.crawl("/shop2")
		w.later(nil)
		receiver.want(
			"document.added http://a.test/shop2 Plans", "document.removed http://a.test/shop1 Plans",
			"document.changed http://a.test/shop2 "+priceDiff(10, 20))
		w.want(`SELECT previous_url FROM changes WHERE previous_url NOT NULL`, "/shop1")
	})
}

func TestARedirectToAnOldPageLeavesItsVersionsAlone(t *testing.T) {
	inWorld(t, func(w *world) {
		receiver := watchOf(w, pagesByPath{"/a": priced(10)})
		time.Sleep(time.Second)
		w.site.Set("/b", testweb.Article("all plans"))
		w.crawl("/b")
		receiver.events = nil
		w.later(pagesByPath{"/a": movedTo("/b")})
		w.want(`SELECT version FROM versions WHERE url LIKE '%/b'`, "1")
		w.want(`SELECT type || ' ' || substr(detail, 1, 15) FROM events`, "page.failing it redirects to")
	})
}

func TestAPageThatReturnsTellsWhatHasChanged(t *testing.T) {
	for head, wants := range map[string][]string{
		"":      {"page.failing", "document.removed", "page.recovered", "document.added"},
		noindex: {"page.failing", "page.recovered", "page.changed"},
	} {
		t.Run(wants[1], func(t *testing.T) {
			inWorld(t, func(w *world) {
				others := pagesByPath{"/p": priced(10).WithHead(head), "/q": testweb.Article("q"), "/r": testweb.Article("r")}
				receiver := watchOf(w, others, "history: {versions: 1, keep: 1d}")
				w.later(pagesByPath{"/p": testweb.Reply{Status: http.StatusNotFound}})
				w.later(nil)
				w.later(pagesByPath{"/p": priced(20).WithHead(head)})
				for i := range wants {
					wants[i] += " http://a.test/p Plans"
				}
				wants[len(wants)-1] = strings.TrimSuffix(wants[len(wants)-1], "Plans") + priceDiff(10, 20)
				receiver.want(wants...)
			})
		})
	}
}

func TestASeedFailsAtItsThirdFailedVisit(t *testing.T) {
	inWorld(t, func(w *world) {
		watchOf(w, pagesByPath{"/p": priced(10), "/q": testweb.Article("q"), "/r": testweb.Article("r")})
		for _, want := range [][]string{nil, nil, {"page.failing"}, {"page.failing"}} {
			w.later(pagesByPath{"/p": testweb.Reply{Status: http.StatusInternalServerError}})
			w.want(`SELECT type FROM events`, want...)
		}
		w.later(pagesByPath{"/p": priced(10)})
		w.want(`SELECT type FROM events`, "page.failing", "page.recovered")
	})
}

func TestAHoldReachesAWebhookThatMatchesAPageOfTheSite(t *testing.T) {
	for match, want := range map[string][]string{"/q$": {"site.held http://a.test/", "site.recovered http://a.test/"}, "elsewhere": nil} {
		t.Run(match, func(t *testing.T) {
			inWorld(t, func(w *world) {
				pages, down := pagesByPath{"/p": priced(10), "/q": testweb.Article("q")}, testweb.Reply{Status: http.StatusNotFound}
				receiver := watchOf(w, pages)
				w.configure(hookConfigFor("match: '" + match + "'"))
				w.later(pagesByPath{"/p": down, "/q": down})
				w.later(pages)
				receiver.want(want...)
			})
		})
	}
}

func TestALostSelectorIsOneEventForAllPagesThatAreNotWatched(t *testing.T) {
	inWorld(t, func(w *world) {
		shop := func(id string) pagesByPath {
			pages := pagesByPath{}
			for _, path := range []string{"/shop1", "/shop2", "/shop3"} {
				pages[path] = testweb.Page{Title: path, Text: `<b id="` + id + `">` + testweb.Prose(path, 50) + "</b>"}
				w.site.Set(path, pages[path])
			}
			return pages
		}
		shop("price")
		watchOf(w, pagesByPath{"/": testweb.Article("home", "/shop1", "/shop2", "/shop3")}, "content.pages: [{match: /shop, include: ['#price']}]")
		w.later(shop("cost"))
		w.want(`SELECT type FROM events`, "selector.lost")
	})
}

func TestAnEditOfWhatIsIgnoredIsNoChangeOfTheSite(t *testing.T) {
	inWorld(t, func(w *world) {
		build := func(number int, nonce string) pagesByPath {
			name := fmt.Sprint("Build ", number)
			return pagesByPath{"/p": testweb.Page{Title: name, Text: name + " is up.", Head: "<!--" + nonce + "-->"}}
		}
		receiver := watchOf(w, build(1, ""), `changes.ignore: ['Build \d+']`)
		w.later(build(2, ""))
		w.configure(hookConfigFor("events: ['*']"))
		w.later(build(2, "another body"))
		receiver.want()
		w.wantField("/p", "change_count", "0")
		w.later(build(3, ""))
		receiver.want("document.changed http://a.test/p Build 3 ~ Title: [-Build 1-]{+Build 3+}\n~ Build [-1-]{+3+} is up.")
	})
}
