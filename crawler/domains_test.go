package crawler

import (
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func (w *world) wantExplained(url string, parts ...string) {
	w.t.Helper()
	why := w.explain(url).Class
	for _, part := range parts {
		if !strings.Contains(why, part) {
			w.t.Errorf("%s: %q lacks %q", url, why, part)
		}
	}
}

func TestACitedSiteWinsBackItsStory(t *testing.T) {
	inWorld(t, func(w *world) {
		copier := w.network.Site("copier.test")
		copier.Set("/", testweb.Article("copier", "/story"))
		copier.Set("/story", testweb.Article("story", "/").WithHead("<link rel=canonical href=/story>"))
		w.crawl("http://copier.test/")
		time.Sleep(time.Hour)

		w.site.Set("/", testweb.Article("paper", "/story", "/weather"))
		w.site.Set("/story", testweb.Article("story", "/"))
		w.site.Set("/weather", testweb.Article("weather", "/"))
		w.crawl("/")
		w.want(`SELECT DISTINCT printf('%.2f', domain_rank) FROM hosts`, "1.00")
		w.wantExplained("/story", "The canonical was fetched first", "short")

		// Many links from one domain count once, one through a redirect counts for where it ends, and one that is nofollow does not count.
		w.network.Site("one.test").Set("/", testweb.Article("one", w.url("/"), w.url("/weather"), w.url("/missing")))
		blog := w.network.Site("blog.two.test")
		blog.Set("/", testweb.Article("two", "/out"))
		blog.Set("/out", testweb.Redirect(301, w.url("/")))
		w.network.Site("three.test").Set("/", testweb.Page{Text: testweb.Prose("three", 320) + `<a rel=nofollow href="http://copier.test/">spam</a>`})
		started := time.Now()
		w.crawl("http://one.test/", "http://blog.two.test/", "http://three.test/")
		w.want(`SELECT printf('%.2f', max(domain_rank) / min(domain_rank)) FROM hosts`, "2.70")
		w.wantField("http://copier.test/story", "canonical_url", "/story")
		w.wantExplained("http://copier.test/story", "multiplied by its domain's rank")
		w.wantLog("elected a new canonical")
		if got := w.readNews(started).Elections; got != 1 {
			w.t.Errorf("the summary has %d elections, want 1", got)
		}
		w.want(`SELECT format('%s %d %.2f %d %d', host, shared, share, first, canonical) FROM host_copies`, "a.test 1 0.33 0 1", "copier.test 1 0.50 1 0")
		w.want(`SELECT url FROM pages WHERE first_fetched = (SELECT min(first_fetched) FROM pages WHERE url LIKE '%/story') AND url LIKE '%/story'`, "http://copier.test/story")
	})
}

func TestExplainNamesTheMostAlikePageAndTheSign(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/red", "/blue"))
		for _, colour := range []string{"red", "blue"} {
			w.site.Set("/"+colour, testweb.Page{Text: "<h1>Kettle, " + colour + "</h1><p>" + testweb.Prose("kettle", 320)})
		}
		w.crawl("/")
		w.wantExplained("/red", "most like "+w.url("/blue"), "as those of a series")
		w.wantExplained("/blue", "most like "+w.url("/red"), "as those of a series")
	})
}
