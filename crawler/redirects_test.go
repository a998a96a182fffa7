package crawler

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestAnchorsAndRankGoThroughPermanentRedirectsAndCopies(t *testing.T) {
	inWorld(t, func(w *world) {
		linking := func(topic, markup string, links ...string) testweb.Page {
			page := testweb.Article(topic, links...)
			page.After = markup
			return page
		}
		w.site.Set("/", linking("home", `<a href=/a>Red  "fox"</a><a href=/a#top>Red "fox"</a><a href=#top>up</a>`, "/p", "/q"))
		w.site.Set("/p", linking("p", `<a href=/old>moved fox</a>`))
		w.site.Set("/q", linking("q", `<a href=/copy><img alt="pictured fox"></a><a href=/temp>other fox</a>`))
		w.site.Set("/old", testweb.Redirect(301, "/older"))
		w.site.Set("/older", testweb.Redirect(308, "/a"))
		w.site.Set("/temp", testweb.Redirect(302, "/end"))
		w.site.Set("/a", testweb.Article("story"))
		w.site.Set("/copy", testweb.Article("story"))
		w.articles("/end")
		w.crawl("/")

		w.want(`SELECT url || ' ' || anchor || ' ' || links FROM anchors`,
			`/a Red "fox" 1`, "/a moved fox 1", "/a pictured fox 1", "/temp other fox 1")
		w.wantField("/old", "redirect_to || ' ' || ifnull(pagerank, 'unranked')", "/older unranked")
		rank := func(path string) float64 { return w.number(`SELECT pagerank FROM pages WHERE url = ?`, w.url(path)) }
		for name, ratio := range map[string]float64{
			"through permanent redirects":  rank("/a") / (1.85 * rank("/p")),
			"through a temporary redirect": rank("/end") / (rank("/") + 0.85*rank("/temp")),
			"the mean":                     w.number(`SELECT avg(pagerank) FROM pages`),
		} {
			if math.Abs(ratio-1) > 1e-3 {
				w.t.Errorf("%s: %g of the rank that is due", name, ratio)
			}
		}

		w.articles("/older")
		w.refresh()
		w.want(`SELECT url FROM anchors WHERE anchor = 'moved fox'`, "/older")
	})
}

func TestLinksFollowAPageWhoseTextStaysTheSame(t *testing.T) {
	inWorld(t, func(w *world) {
		w.articles("/a", "/b", "/c")
		w.site.Set("/", testweb.Article("home", "/a", "/b"))
		w.crawl("/")
		w.site.Set("/", testweb.Article("home", "/b", "/c"))
		w.refresh()
		w.want(`SELECT target_url FROM links`, "/b", "/c")
		w.wantField("/", "change_count", "0")
	})
}

func TestRedirectsThatGoNowhere(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/self", "/ping", "/bad", "/mail", "/n/0", "/greedy"))
		w.site.Set("/self", testweb.Redirect(301, "/self"))
		w.site.Set("/ping", testweb.Redirect(301, "/pong"))
		w.site.Set("/pong", testweb.Redirect(301, "/ping"))
		w.site.Set("/bad", testweb.Redirect(302, "http://[bad"))
		w.site.Set("/mail", testweb.Redirect(302, "mailto:a@a.test"))
		w.site.SetFallback(func(rw http.ResponseWriter, r *http.Request) {
			if n, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/n/")); err == nil {
				http.Redirect(rw, r, strconv.Itoa(n+1), http.StatusFound)
				return
			}
			http.SetCookie(rw, &http.Cookie{Name: "n", Value: strconv.Itoa(len(w.site.Hits()))})
			http.Redirect(rw, r, map[string]string{"/greedy": "/greedier"}[r.URL.Path]+"?", http.StatusFound)
		})
		w.site.Set("/robots.txt", testweb.Reply{})
		w.site.Set("/sitemap.xml", testweb.Reply{Status: 404})
		w.crawl("/")
		w.wantPage("/self", "error", "loop")
		w.wantPage("/pong", "error", "loop")
		w.wantPage("/bad", "error", "[bad")
		w.wantPage("/mail", "error", "mailto")
		w.wantPage("/n/21", "skipped", "redirects in a row")
		if hits := len(w.site.Hits()); hits > 60 {
			w.t.Errorf("%d requests", hits)
		}
	})
}

func TestCookieGatesArePassedInEveryRun(t *testing.T) {
	inWorld(t, func(w *world) {
		gated := func(cookie string, otherwise testweb.Reply) http.HandlerFunc {
			return func(rw http.ResponseWriter, r *http.Request) {
				if _, err := r.Cookie(cookie); err != nil {
					otherwise.ServeHTTP(rw, r)
					return
				}
				testweb.Article(cookie).ServeHTTP(rw, r)
			}
		}
		setting := func(cookie, location string) testweb.Reply {
			return testweb.Reply{Status: 302, Header: http.Header{"Location": {location}, "Set-Cookie": {cookie + "=1"}}}
		}
		w.site.Set("/", testweb.Article("home", "/short", "/long"))
		w.site.Set("/short", gated("short", setting("short", "/short")))
		w.site.Set("/long", gated("long", testweb.Redirect(302, "/consent")))
		w.site.Set("/consent", setting("long", "/long"))
		w.crawl("/")
		for range 5 {
			w.wantDocuments("/", "/short", "/long")
			w.refresh()
		}
	})
}

func TestAPDFViewerLeadsToItsFile(t *testing.T) {
	inWorld(t, func(w *world) {
		const viewer, article = "/reader/show?file=..%2Fplan", "/story?file=other"
		w.site.Set(viewer, testweb.Reply{Body: `<div id="outerContainer"><button>Next</button><div class="pdfViewer"></div></div>`})
		w.articles("/plan", article)
		w.crawl(viewer, article)
		w.wantDocuments("/plan", article)
	})
}

func TestMetaRefresh(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/stub", "/reload"))
		w.site.Set("/stub", testweb.Reply{Body: `<meta http-equiv=refresh content="0; url=/moved">`})
		w.site.Set("/reload", testweb.Article("reload").WithHead(`<meta http-equiv=refresh content="0; url=/reload">`))
		w.articles("/moved")
		w.crawl("/")
		w.wantDocuments("/", "/moved", "/reload")
		w.wantField("/stub", "state || redirect_to", "redirect/moved")
	})
}
