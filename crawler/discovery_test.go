package crawler

import (
	"net/http"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestHintsAreFollowedButAreNoLinks(t *testing.T) {
	inWorld(t, func(w *world) {
		home := testweb.Article("home", "/header").WithHead(`<link rel=next href=/2><link rel=prev href=/missing>
			<link rel=alternate hreflang=de href=/de><meta http-equiv=refresh content="5; url=/later">`)
		home.After = `<a href="/cdn-cgi/l/email-protection#2a4b6a48">[email protected]</a>`
		w.site.Set("/", home)
		w.site.Set("/header", testweb.Reply{Body: "<p>Wait.", Header: http.Header{
			"Refresh": {"3; url=refreshed"}, "Link": {"</3>; rel=next"},
		}})
		for _, path := range []string{"/2", "/3", "/de", "/later", "/refreshed"} {
			w.site.Set(path, testweb.Article(path))
		}
		w.crawl("/")
		w.want(`SELECT url FROM pages WHERE state = 'ok'`, "/", "/header", "/2", "/3", "/de", "/later", "/refreshed")
		w.want(`SELECT url FROM pages WHERE state <> 'ok'`, "/missing")
		w.want(`SELECT target_url FROM links UNION ALL SELECT target_url FROM broken_links`, "/header")
	})
}

func TestQueriesAreSentInTheCharsetOfTheirPage(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Reply{Body: "<a href='/s?q=\xe4\xe0'>a</a>", Type: "text/html; charset=windows-1251"})
		w.crawl("/")
		w.want(`SELECT target_url FROM links`, "/s?q=%E4%E0")
	})
}

func TestFeedsOfCommentsAreSkippedEvenIfLinkedTo(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("post", "/post/feed/").WithHead(`
			<link rel=alternate type=application/rss+xml title="Site » Feed" href=/feed/>
			<link rel=alternate type=application/rss+xml title="Site » A Post Comments Feed" href=/post/feed/>`))
		w.crawl("/")
		w.wantField("/post/feed/", "state || ': ' || reason", "skipped: it is a feed of comments (scope.skip_actions)")
		w.wantField("/feed/", "fetch_count", "1")
	})
}
