package crawler

import (
	"fmt"
	"math/bits"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// generate serves the page that a function makes from a request's query.
func (w *world) generate(path string, page func(query func(name string) string) testweb.Page) {
	w.site.SetFallback(func(rw http.ResponseWriter, r *http.Request) {
		if r.URL.Path != path {
			http.NotFound(rw, r)
			return
		}
		page(r.URL.Query().Get).ServeHTTP(rw, r)
	})
}

func step(n int) string { return "/chain?n=" + strconv.Itoa(n) }

func TestChainsEndOnlyWhenTheyBringNothingNew(t *testing.T) {
	const length = 150
	for _, tt := range []struct {
		name  string
		page  func(n int) testweb.Page
		whole bool
	}{
		{"a calendar", func(n int) testweb.Page {
			month := time.Date(2026, time.Month(n), 1, 0, 0, 0, 0, time.UTC).Format("January 2006")
			return testweb.Page{Title: month, Text: "Nothing is planned in " + month}
		}, false},
		{"one long text", func(n int) testweb.Page {
			return testweb.Page{Text: testweb.Prose("same", 600) + " " + testweb.Prose(n, 1)}
		}, false},
		{"a book", func(n int) testweb.Page { return testweb.Article(n) }, true},
		{"a gallery", func(n int) testweb.Page {
			return testweb.Page{Title: testweb.Prose(n, 3), Text: fmt.Sprintf("Photo %d", n)}
		}, true},
		{"an archive whose pages say nothing but lead to articles", func(n int) testweb.Page {
			return testweb.Page{Text: fmt.Sprintf("Archive, page %d", n), Links: []string{"/chain?item=" + strconv.Itoa(n)}}
		}, true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.generate("/chain", func(query func(string) string) testweb.Page {
					n, err := strconv.Atoi(query("n"))
					if err != nil {
						return testweb.Article("item" + query("item"))
					}
					page := tt.page(n)
					if n < length {
						page.Links = append([]string{step(n + 1)}, page.Links...)
					}
					return page
				})
				w.crawl(step(0))
				if tt.whole {
					w.wantPage(step(length), "ok", "")
				} else {
					w.want(`SELECT count(*) < 80 FROM pages`, "1")
					w.want(`SELECT reason LIKE 'a trap%' FROM pages WHERE state = 'skipped'`, "1")
				}
			})
		})
	}
}

func TestACalendarIsCutWhateverItsQuotation(t *testing.T) {
	const length = 1100
	for name, c := range map[string]struct {
		page      func(n int) (title, text string)
		lastFetch int
	}{
		"one of a hundred": {func(n int) (string, string) { return "Events", testweb.Prose(n%100, 25) }, 128},
		"never the same": {func(n int) (string, string) {
			return fmt.Sprint("Events in ", time.Month(n%12+1), n), "Nothing is planned.</p><p>" + testweb.Prose(n, 25)
		}, 1024},
	} {
		t.Run(name, func(t *testing.T) {
			if c.lastFetch > 1000 {
				skipIfShort(t)
			}
			inWorld(t, func(w *world) {
				w.configure(unspaced)
				w.site.SetFallback(func(rw http.ResponseWriter, r *http.Request) {
					n, err := strconv.Atoi(r.URL.Query().Get("n"))
					if err != nil || n > length {
						http.NotFound(rw, r)
						return
					}
					title, text := c.page(n)
					fmt.Fprintf(rw, `<html><title>%s</title><main><h1>%[1]s</h1><p>%s</p></main><a href="%s">Next</a>`, title, text, step(n+1))
				})
				w.crawl(step(0))
				w.want(`SELECT max(depth) FROM pages WHERE state = 'ok'`, strconv.Itoa(c.lastFetch))
			})
		})
	}
}

func TestFiltersThatCombineFreelyAreCutAndEveryItemIsReached(t *testing.T) {
	skipIfShort(t)
	const filters = 11
	urlOf := func(chosen int) string {
		var names []string
		for i := range filters {
			if chosen&(1<<i) != 0 {
				names = append(names, strconv.Itoa(i))
			}
		}
		return "/shop?f=" + strings.Join(names, ",")
	}
	inWorld(t, func(w *world) {
		w.site.SetFallback(func(rw http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, "/item/") {
				testweb.Article(r.URL.Path).ServeHTTP(rw, r)
				return
			}
			chosen := 0
			for name := range strings.SplitSeq(r.URL.Query().Get("f"), ",") {
				if i, err := strconv.Atoi(name); err == nil {
					chosen |= 1 << i
				}
			}
			// One more item shows only with each further filter, so the last is as deep as can be.
			item := bits.OnesCount(uint(chosen))
			page := testweb.Page{Title: "Shop", Text: testweb.Prose(item, 30), Links: []string{fmt.Sprint("/item/", item)}}
			for i := range filters {
				page.Links = append(page.Links, urlOf(chosen^1<<i))
			}
			page.ServeHTTP(rw, r)
		})
		w.configure(unspaced, "dedup: {learn_params: false, soft_errors: false}")
		w.crawl(urlOf(0))
		w.want(`SELECT url FROM pages WHERE state = 'ok' AND url LIKE '%/item/%'`, numbered("/item/%d", filters+1)...)
		w.want(`SELECT DISTINCT reason LIKE 'a trap: it combines%' FROM pages WHERE state = 'skipped'`, "1")
		w.want(`SELECT url FROM pages WHERE state = 'ok' AND reason IS NOT NULL`)
		if requests := len(w.site.Hits()); requests > 1<<filters/2 {
			t.Errorf("%d requests for %d combinations", requests, 1<<filters)
		}
	})
}

func itemURLs(items, sources int) (urls []string) {
	for from := range sources {
		for id := range items {
			urls = append(urls, fmt.Sprintf("/item?id=%d&amp;from=%d", id, from))
		}
	}
	return urls
}

func TestAParameterThatChangesNothingIsLearnedAndUnlearned(t *testing.T) {
	skipIfShort(t)
	inWorld(t, func(w *world) {
		var fromMatters atomic.Bool
		w.generate("/item", func(query func(string) string) testweb.Page {
			if fromMatters.Load() {
				return testweb.Article(query("id") + "/" + query("from"))
			}
			return testweb.Article(query("id"))
		})
		home := testweb.Article("home", itemURLs(20, 15)...)
		w.site.Set("/", testweb.Reply{Body: home.String() + `<a href="/item?id=3&amp;from=13">three</a>`})
		w.crawl("/")

		w.want(`SELECT count(*) FROM documents`, "21")
		w.want(`SELECT path || ' ' || parameter || ' ' || state FROM url_rules`, "/item from active")
		w.wantPage("/item?id=3&from=13", "skipped", "parameter from")
		w.want(`SELECT url FROM anchors WHERE anchor = 'three'`, "/item?id=3&from=0")
		if hits := len(w.site.Hits()); hits > 80 {
			w.t.Errorf("%d requests for 300 URLs with 20 contents", hits)
		}
		w.verify()

		fromMatters.Store(true)
		w.refresh()
		w.want(`SELECT state FROM url_rules`, "withdrawn")
		w.want(`SELECT count(*) FROM documents`, "301")
	})
}

func TestEachValueOfAnIgnoredParameterIsTried(t *testing.T) {
	inWorld(t, func(w *world) {
		w.generate("/item", func(query func(string) string) testweb.Page {
			if query("from") == "4" {
				return testweb.Article("translated " + query("id"))
			}
			return testweb.Article(query("id"))
		})
		w.site.Set("/", testweb.Article("home", itemURLs(15, 5)...))
		w.crawl("/")
		w.want(`SELECT count(*) FROM documents`, "31")
	})
}

func TestParametersThatAlwaysVaryTogetherAreLearned(t *testing.T) {
	inWorld(t, func(w *world) {
		w.generate("/item", func(query func(string) string) testweb.Page { return testweb.Article(query("id")) })
		var urls []string
		for i := range 400 {
			urls = append(urls, fmt.Sprintf("/item?id=%d&amp;a=%d&amp;b=%d", i%20, i, -i))
		}
		w.site.Set("/", testweb.Article("home", urls...))
		w.crawl("/")
		w.want(`SELECT parameter FROM url_rules WHERE state = 'active'`, "a", "b")
		w.want(`SELECT count(*) FROM documents`, "21")
	})
}

func TestPagesSkippedWhileInFlightAreNotTakenForAnOutage(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("fetch: {delay: 0s, per_host: 16}")
		var links []string
		for from := range 8 {
			links = append(links, numbered(fmt.Sprintf("/item?from=%d&id=%%d", from), 20)...)
		}
		w.site.Set("/", testweb.Article("home", links...))
		w.site.SetFallback(func(rw http.ResponseWriter, r *http.Request) {
			time.Sleep(40 * time.Millisecond)
			if id := r.URL.Query().Get("id"); id != "" {
				testweb.Article(id).ServeHTTP(rw, r)
			} else {
				http.NotFound(rw, r)
			}
		})
		w.crawl("/")
		w.want(`SELECT DISTINCT substr(reason, 1, 18) FROM pages WHERE reason IS NOT NULL`, "the parameter from")
		w.want(`SELECT url FROM fetches GROUP BY url HAVING count(*) > 1`)
	})
}

func TestAPageIsNotLostToARepresentativeThatRobotsForbids(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/robots.txt", testweb.Reply{Body: "User-agent: *\nDisallow: /*from=secret"})
		w.generate("/item", func(query func(string) string) testweb.Page { return testweb.Article(query("id")) })
		w.site.Set("/", testweb.Article("home", append(itemURLs(12, 2), "/item?id=99&amp;from=secret", "/item?id=99&amp;from=1")...))
		w.crawl("/")
		w.wantPage("/item?id=99&from=1", "ok", "")
	})
}

func TestLearnedRulesCanBeTurnedOff(t *testing.T) {
	inWorld(t, func(w *world) {
		w.generate("/item", func(query func(string) string) testweb.Page { return testweb.Article(query("id")) })
		w.site.Set("/", testweb.Article("home", itemURLs(12, 5)...))
		w.crawl("/")
		w.want(`SELECT count(*) > 20 FROM pages WHERE state = 'skipped'`, "1")
		w.configure("dedup.learn_params: false")
		w.crawl()
		w.want(`SELECT DISTINCT state FROM pages`, "ok")
	})
}
