package crawler

import (
	"net/http"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestActionsAreSkippedAndStoredOnesKeepTheirData(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/logout", "/posts/1/edit"))
		w.site.Set("/logout", testweb.Article("goodbye"))
		w.site.Set("/posts/1/edit", testweb.Article("form"))
		w.crawl("/", "/posts/1/edit")
		w.wantField("/logout", "state || ': ' || reason", "skipped: it signs out (scope.skip_actions)")
		w.wantField("/posts/1/edit", "state", "ok")

		w.configure("scope: {skip_actions: false}")
		w.crawl()
		w.wantField("/logout", "state || fetch_count", "ok1")

		w.configure("scope: {skip_actions: true}")
		w.refresh()
		w.wantField("/logout", "state || fetch_count", "ok1")
	})
}

func TestARandomPageDoesNotOutrankTheHomePage(t *testing.T) {
	inWorld(t, func(w *world) {
		articles := numbered("/article/%d", 10)
		w.site.Set("/", testweb.Article("home", append(articles, "/random")...))
		for _, path := range articles {
			w.site.Set(path, testweb.Article(path, "/", "/random"))
		}
		w.site.Set("/random", testweb.Redirect(http.StatusFound, articles[0]))
		w.crawl("/")
		w.want(`SELECT url FROM pages WHERE pagerank = (SELECT max(pagerank) FROM pages)`, "/")
		w.want(`SELECT round(avg(pagerank), 3) = 1 FROM pages`, "1")
	})
}
