package html_test

import (
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
)

func TestVerdicts(t *testing.T) {
	const script = `<script src="/app.js"></script>`
	article := paragraphs("story", 200)
	for want, sources := range map[html.Verdict][]string{
		html.NotFound: {
			"<title>404 Not Found</title><h1>Not Found</h1><p>The requested URL was not found on this server.",
			unlabelled("Sorry", h1("Sorry")+"<p>Page not found. We have nothing at /a/b.", 150),
			unlabelled("Shop", "<h2>Oops! That page can’t be found.</h2>", 600),
			unlabelled("Shop", "<p>Sorry, the page you are looking for has moved or never existed.", 600),
			labelled("Page not found", "<p>Try the search box.", "monday"),
			labelled("Fehler", h1("Seite nicht gefunden"), "monday"),
			"<h1>Страница не найдена</h1>", "<p>お探しのページは見つかりませんでした。", "<h1>Error 404</h1>",
		},
		html.ErrorPage: {
			"<title>HTTP Status 503 – Service Unavailable</title><h1>Service Unavailable</h1>",
			"<title>Shop</title><h1>Service unavailable</h1><p>We are investigating.", "<h1>Shop</h1><p>Service unavailable",
			"<h1>500 - Internal Server Error</h1>", "<h1>Error establishing a database connection</h1>",
			unlabelled("Shop", h1("Oops, something went wrong!")+"<p>Please try again later.", 300),
		},
		html.Challenge: {
			"<title>Just a moment...</title>" + script + "<noscript>Enable JavaScript and cookies to continue</noscript>",
			"<h1>example.org</h1><p>Checking your browser before accessing example.org.",
		},
		html.NeedsRendering: {
			`<div id="app"></div>` + script, "<title>Shop</title><h1>Shop</h1>" + script, "<div>Loading…</div>" + script,
			"<noscript>You need to enable JavaScript to run this app.</noscript>" + script,
			"<p>This site requires JavaScript.</p>" + script,
		},
		html.Content: {
			"", "<p>Hello</p>" + script, "<img src=a.png>", `<frameset><frame src="a"></frameset>` + script,
			`<meta http-equiv="refresh" content="0;url=/a">` + script,
			unlabelled("Fixing 404 page not found errors", h1("Fixing 404 page not found errors")+article, 150),
			labelled("404 Not Found", h1("404 Not Found")+article, "monday"),
			labelled("404 Not Found", h1("404 Not Found")+"<p>This status code says that the server has no such resource.", "monday"),
			"<h1>Class NotFound</h1><p>Thrown if a name is not found.", "<h1>Room 404</h1><p>Second door on the left.",
			"<title>Page 404</title><p>A blue kettle.", "<title>404</title><h1>404</h1><p>" + words("item", 30),
			"<h1>Open issues</h1><ul><li><a href=/1>Internal server error</a><li><a href=/2>Typo</a></ul>",
			"<h1>Search</h1><p>Type a word to find the page you are looking for.",
			"<title>Acme Status</title><h1>Service unavailable</h1><p>The payments API has been down since noon.",
			"<title>Acme</title><h1>Our services</h1><table><tr><td>Mail<td>Service unavailable<tr><td>Chat<td>Fine</table>",
			"<title>Acme</title><h1>Payments</h1><h2>Service unavailable</h2><p>We are investigating.",
			"<h1>The lost city was not found</h1><p>The expedition came home.",
		},
	} {
		for _, source := range sources {
			page := read(t, source)
			if page.Verdict != want {
				t.Errorf("got %q, want %q for title %q and text %.80q", page.Verdict, want, page.Title, page.Text)
			}
			if want == html.NeedsRendering && page.Fingerprint != 0 {
				t.Errorf("the shell %q has a fingerprint", source)
			}
		}
	}
}
