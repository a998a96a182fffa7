package crawler

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/render/chromium/chromiumtest"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

const siteSecret = "sid=the-secret-of-the-site"

// logIn gives a.test a login by Cookie, beside other settings of fetch.
func (w *world) logIn(fetch string, lines ...string) {
	w.opts.network.LookupEnv = func(name string) (string, bool) { return siteSecret, name == "SECRET" }
	w.configure(append(lines, "fetch: {sites: [{host: a.test, headers_env: {Cookie: SECRET}}], "+fetch+"}")...)
}

func staffOnly(page http.Handler) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != siteSecret {
			rw.WriteHeader(http.StatusUnauthorized)
			return
		}
		page.ServeHTTP(rw, r)
	}
}

func (w *world) explain(path string) (why report.Why) {
	w.t.Helper()
	w.withDB(func(db *storage.DB) {
		page, err := report.Find(w.t.Context(), db, w.url(path))
		if err != nil {
			w.t.Fatal(err)
		}
		explanation, err := report.Explain(w.t.Context(), db, page.ID)
		if err != nil {
			w.t.Fatal(err)
		}
		why = explanation.Why
	})
	return why
}

func TestALoginGoesInTheClearOnlyForASeedWithHTTP(t *testing.T) {
	inWorld(t, func(w *world) {
		w.logIn("", "audit: {resources: true}")
		home := testweb.Article("home", "/staff")
		home.After = `<img src="/photo.jpg"><img src="/logout">`
		w.site.Set("/", home)
		w.site.Set("/staff", staffOnly(testweb.Article("staff")))
		w.site.Set("/photo.jpg", staffOnly(testweb.Reply{}))

		w.crawl("a.test") // which falls back to http
		for _, hit := range w.site.Hits() {
			if hit.Header.Get("Cookie") != "" {
				w.t.Errorf("%+v has the login", hit)
			}
		}
		w.wantPage("/staff", "error", "401 Unauthorized: its login was withheld")
		if why := w.explain("/").Login; !strings.Contains(why, "http://") || strings.Count(w.log.String(), "withheld") != 1 {
			w.t.Errorf("explain says %q, and the log %s", why, w.log.String())
		}

		time.Sleep(time.Minute)
		w.crawlWith(func(o *Options) { o.Refresh = true }, "/")
		w.wantDocuments("/", "/staff")
		if hits := w.site.Hits("/photo.jpg"); hits[len(hits)-1].Header.Get("Cookie") != siteSecret {
			w.t.Errorf("the link check goes without the login: %+v", hits)
		}
		w.wantHits("/logout", 0, 0)
		if why := w.explain("/").Login; why != "" {
			w.t.Errorf("explain still says %q", why)
		}
	})
}

func TestALanguageSwitchChangesNoOtherPage(t *testing.T) {
	inWorld(t, func(w *world) {
		setting := func(cookie, location string) testweb.Reply {
			return testweb.Reply{Status: http.StatusFound, Header: http.Header{"Location": {location}, "Set-Cookie": {cookie + "; Path=/"}}}
		}
		speaking := func(links ...string) http.HandlerFunc {
			return func(rw http.ResponseWriter, r *http.Request) {
				page := testweb.Article(r.URL.Path, links...)
				page.Title = "[" + r.Header.Get("Cookie") + "]"
				page.ServeHTTP(rw, r)
			}
		}
		w.site.Set("/", speaking("/lang/fi", "/enter", "/docs", "/about"))
		w.site.Set("/lang/fi", setting("lang=fi", "/about"))
		w.site.Set("/enter", setting("ticket=1", "/inside"))
		w.site.Set("/docs", testweb.Redirect(http.StatusMovedPermanently, "/docs/"))
		w.site.Set("/docs/", speaking("/lang/de"))
		w.site.Set("/lang/de", setting("lang=de", "/docs/"))
		w.site.Set("/about", speaking())
		w.site.Set("/inside", speaking())
		w.crawl("/")
		for range 2 {
			w.want(`SELECT url || ' ' || title FROM documents`, "/ []", "/about []", "/docs/ []", "/inside [ticket=1]")
			w.refresh()
		}
	})
}

func TestAPageGetsItsCookiesInARunWhereTheirSourceIsNotDue(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("layers.pins: [{match: /price, layer: realtime}, {match: ., layer: base}]")
		w.site.Set("/", http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			time.Sleep(time.Second)
			rw.Header().Set("Set-Cookie", "currency=eur")
			testweb.Article("home", "/enter").ServeHTTP(rw, r)
		}))
		w.site.Set("/enter", testweb.Reply{Status: http.StatusFound, Header: http.Header{"Location": {"/on"}, "Set-Cookie": {"ticket=1"}}})
		w.site.Set("/on", testweb.Redirect(http.StatusFound, "/price"))
		w.articles("/price")
		w.crawl("/")
		time.Sleep(5 * time.Hour)
		w.crawl()
		w.wantField("/", "fetch_count", "1")
		w.refresh()

		w.wantHits("/", 3, 3)
		w.wantHits("/price", 3, 3)
		for _, hit := range w.site.Hits("/price") {
			if got := hit.Header.Get("Cookie"); got != "currency=eur; ticket=1" {
				w.t.Errorf("at %v: got %q", hit.At, got)
			}
		}
	})
}

func TestPagesWaitForTheCookiesOfASlowSeed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("fetch: {per_host: 4, delay: 0s}", "layers.pins: [{match: /price, layer: realtime}, {match: ., layer: base}]")
		slowly := func(cookie string, answer http.Handler) http.HandlerFunc {
			return func(rw http.ResponseWriter, r *http.Request) {
				time.Sleep(5 * time.Second)
				rw.Header().Set("Set-Cookie", cookie)
				answer.ServeHTTP(rw, r)
			}
		}
		w.site.Set("/euros", slowly("currency=eur", testweb.Redirect(http.StatusFound, "/home")))
		w.site.Set("/home", slowly("visitor=1", testweb.Article("home")))
		w.site.Set("/sitemap.xml", testweb.Reply{Type: "application/xml", Body: "<urlset><url><loc>" + w.url("/listed") + "</loc></url></urlset>"})
		w.articles("/listed", "/price")
		w.crawl("/euros", "/price")
		w.wantHits("/euros", 1, 1)
		time.Sleep(5 * time.Hour)
		w.crawl()

		w.wantHits("/listed", 1, 1)
		w.wantHits("/price", 2, 2)
		for path, want := range map[string]string{"/listed": "currency=eur; visitor=1", "/price": "currency=eur"} {
			for _, hit := range w.site.Hits(path) {
				if got := hit.Header.Get("Cookie"); !strings.HasPrefix(got, want) {
					w.t.Errorf("%s at %v: got %q", path, hit.At, got)
				}
			}
		}
	})
}

func TestALoggedInApplicationRendersWithItsData(t *testing.T) {
	chromiumtest.Require(t)
	t.Parallel()
	w := newWorld(t)
	w.logIn("delay: 0s, retries: 0", "render: {mode: auto, concurrency: 1, timeout: 1m}")
	w.site.Set("/", staffOnly(testweb.Reply{Body: `<main></main><iframe src="http://ads.test/"></iframe><iframe src="/logout"></iframe><script>
		fetch('/omit', {credentials: 'omit'});
		onmessage = () => fetch('/api').then(r => r.text()).then(html => document.querySelector('main').innerHTML = html + document.cookie)</script>`}))
	w.site.Set("/api", staffOnly(testweb.Reply{Body: "<p>" + testweb.Prose("data", 320) + "</p>"}))
	w.site.Set("/steal", staffOnly(testweb.Reply{}))
	w.network.Site("ads.test").Set("/", testweb.Reply{Body: fmt.Sprintf(
		`<script>fetch(%q, {method: 'POST', mode: 'no-cors', credentials: 'include'}).then(() => parent.postMessage(0, '*'))</script>`, w.url("/steal"))})
	w.crawl("/")

	w.want(`SELECT text FROM documents WHERE url = 'http://a.test/'`, testweb.Prose("data", 320))
	w.wantHits("/logout", 0, 0)
	for _, path := range []string{"/omit", "/steal"} {
		if hits := w.site.Hits(path); len(hits) != 1 || hits[0].Header.Get("Cookie") != "" {
			t.Errorf("%s: %+v", path, hits)
		}
	}
	if why := w.explain("/").Rendering; !strings.Contains(why, "another site asked for it") {
		t.Errorf("explain says %q", why)
	}
}

func TestACookieThatNamesAFolderCostsNoPageInSilence(t *testing.T) {
	inWorld(t, func(w *world) {
		w.logIn("")
		w.opts.network.LookupEnv = func(string) (string, bool) {
			return "session=0123456789abcdef; workspace=team-blue; last=team-green", true
		}
		w.site.Set("/team-blue/", testweb.Article("blue", "/team-blue/notes", "/team-blue/0123456789abcdef", "/team-green/"))
		w.articles("/team-blue/notes", "/team-green/")
		w.crawl("/team-blue/")
		w.wantDocuments("/team-blue/", "/team-blue/notes")
		w.want(`SELECT url FROM pages WHERE reason LIKE '%was masked in its address%'`, "/team-blue/****************", "/**********/")
	})
}

func TestALoginIsMaskedAlsoInTheFolderThatItNames(t *testing.T) {
	for _, cookie := range []string{"session=0123456789abcdef; theme=dark", "door=0123456789abcdef"} {
		t.Run(cookie, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.logIn("")
				w.opts.network.LookupEnv = func(string) (string, bool) { return cookie, true }
				w.site.Set("/0123456789abcdef/", testweb.Page{Text: "You are 0123456789abcdef."})
				w.crawl("/0123456789abcdef/")
				w.want(`SELECT text FROM documents`, "You are ****************.")
			})
		})
	}
}
