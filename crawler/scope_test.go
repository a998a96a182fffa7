package crawler

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestEveryURLThatIsNotFetchedHasAReason(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("scope.max_depth: 2", "scope.exclude: /tmp/")
		home := testweb.Article("home", "http://other.test/", "/1", "/tmp/x", "/a.png", "/binary", "/private/x", "/door", "/missing")
		home.After = `<a rel=nofollow href=/ad>ad</a>`
		w.site.Set("/", home)
		w.site.Set("/robots.txt", testweb.Reply{Body: "User-agent: tiercel\nDisallow: /private"})
		w.site.Set("/1", testweb.Article(1, "/2"))
		w.site.Set("/2", testweb.Article(2, "/3"))
		w.site.Set("/door", testweb.Redirect(302, "/private/y"))
		w.site.Set("/binary", testweb.Reply{Type: "application/zip", Body: "PK"})
		other := w.network.Site("other.test")
		w.crawl("/")

		w.wantDocuments("/", "/1", "/2")
		w.wantPage("http://other.test/", "external", "scope.hosts")
		w.wantPage("/3", "skipped", "scope.max_depth")
		w.wantPage("/tmp/x", "skipped", "scope.exclude")
		w.wantPage("/a.png", "skipped", ".png")
		w.wantPage("/ad", "skipped", "nofollow")
		w.wantPage("/binary", "skipped", "application/zip")
		w.wantPage("/private/y", "blocked", "Disallow: /private")
		w.wantPage("/missing", "error", "404")
		if hits := append(other.Hits(), w.site.Hits("/3", "/tmp/x", "/a.png", "/ad", "/private/x", "/private/y")...); len(hits) > 0 {
			w.t.Errorf("requests out of scope: %v", hits)
		}
	})
}

func TestScopeOfHosts(t *testing.T) {
	for hosts, want := range map[string][]string{
		"seeds":   {"http://site.test/", "http://www.site.test/"},
		"domains": {"http://site.test/", "http://www.site.test/", "http://blog.site.test/"},
		"any":     {"http://site.test/", "http://www.site.test/", "http://blog.site.test/", "http://other.test/"},
	} {
		t.Run(hosts, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.configure("scope.hosts: " + hosts)
				for _, host := range []string{"site.test", "www.site.test", "blog.site.test", "other.test"} {
					w.network.Site(host).Set("/", testweb.Article(host, "//www.site.test/", "//blog.site.test/", "//other.test/"))
				}
				w.crawl("http://site.test/")
				w.wantDocuments(want...)
			})
		})
	}
}

func TestANewSeedOrWhereItMovesToTakesInKnownURLs(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "http://b.test/known", "http://c.test/known"))
		b, c := w.network.Site("b.test"), w.network.Site("c.test")
		b.Set("/", testweb.Redirect(301, "http://c.test/"))
		b.Set("/known", testweb.Article("b"))
		c.Set("/", testweb.Article("c home"))
		c.Set("/known", testweb.Article("c"))
		w.crawl("/")
		w.crawl("http://b.test/")
		w.wantDocuments("/", "http://b.test/known", "http://c.test/", "http://c.test/known")
	})
}

func TestChangingTheScope(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/1", "/junk"))
		w.site.Set("/1", testweb.Article(1, "/2"))
		w.articles("/2", "/junk")
		w.configure("scope.max_depth: 1")
		w.crawl("/")
		w.configure()
		w.crawl()
		w.wantDocuments("/", "/1", "/2", "/junk")

		w.configure("scope.max_depth: 1", "scope.exclude: junk")
		w.refresh()
		w.wantDocuments("/", "/1", "/2")
		w.wantPage("/2", "ok", "no longer fetched")
		w.wantHits("/2", 1, 1)
		w.verify()

		w.configure()
		w.refresh()
		w.wantDocuments("/", "/1", "/2", "/junk")
		w.wantField("/2", "reason", "")
		w.wantHits("/2", 2, 2)
	})
}

func TestAShorterWayLowersDepthsAndAdmitsWhatWasTooDeep(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("scope.max_depth: 3")
		w.site.Set("/", testweb.Article("home", "/1"))
		w.site.Set("/1", testweb.Article(1, "/2"))
		w.site.Set("/2", testweb.Redirect(301, "/moved"))
		w.site.Set("/moved", testweb.Article(2, "/3"))
		w.site.Set("/3", testweb.Article(3, "/4"))
		w.articles("/4")
		w.crawl("/")
		w.wantPage("/4", "skipped", "max_depth")
		w.site.Set("/", testweb.Article("home", "/1", "/2"))
		w.refresh()
		w.want(`SELECT url || ' ' || depth FROM pages WHERE state = 'ok'`, "/ 0", "/1 1", "/moved 1", "/3 2", "/4 3")
	})
}

func TestTheCapOnAHostsPages(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := numbered("/%d", 20)
		w.site.Set("/", testweb.Article("home", paths...))
		w.articles(paths...)
		w.crawlWith(func(o *Options) { o.MaxPages = 3 }, "/")
		for _, limit := range []string{"5", "12"} {
			w.configure("scope.max_pages_per_host: " + limit)
			w.crawl()
			w.want(`SELECT count(*) FROM documents`, limit)
			w.wantPage("/19", "skipped", "max_pages_per_host")
		}
	})
}

func TestNofollowFromTagAndHeader(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/tag", "/header", "/later"))
		w.site.Set("/tag", testweb.Article("tag", "/x", "/y").WithHead(`<meta name="ROBOTS" content="nofollow">`))
		w.site.Set("/header", testweb.Reply{Body: testweb.Article("header", "/z").String(), Header: http.Header{"X-Robots-Tag": {"none"}}})
		w.site.Set("/later", testweb.Article("later", "/y"))
		w.articles("/x", "/y", "/z")
		w.crawl("/")
		w.wantDocuments("/", "/tag", "/later", "/y")
		w.configure("scope.follow_nofollow: true")
		w.crawl()
		w.wantDocuments("/", "/tag", "/later", "/x", "/y", "/z")
	})
}

func TestSeeds(t *testing.T) {
	t.Run("without a scheme fall back to http", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.articles("/")
			w.crawl("a.test")
			w.crawl("a.test")
			w.want(`SELECT url FROM pages`, "/")
		})
	})
	t.Run("that are bad are reported, and the rest crawled", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.articles("/", "/file.png")
			w.crawlWith(func(o *Options) { o.SeedList = strings.NewReader("http://a.test/\nhttp://\nhttp://a.test/file.png\n") })
			w.wantDocuments("/", "/file.png")
			if !strings.Contains(w.log.String(), "line 2") {
				w.t.Errorf("the log does not name the line: %s", w.log.String())
			}
		})
	})
	t.Run("must exist, and one must be fetched", func(t *testing.T) {
		inWorld(t, func(w *world) {
			if _, err := w.try(func(*Options) {}); !errors.Is(err, ErrNoSeeds) {
				w.t.Errorf("without seeds: %v", err)
			}
			if _, err := w.try(func(*Options) {}, "/"); err == nil || !strings.Contains(err.Error(), "404") {
				w.t.Errorf("with a seed that is missing: %v", err)
			}
			w.articles("/")
			time.Sleep(time.Second)
			w.crawl("/")
			w.wantDocuments("/")
		})
	})
}

func TestMaxPagesAndResumeFetchEachPageOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := numbered("/%d", 30)
		w.configure("fetch.delay: 0s", "fetch.per_host: 8")
		w.site.Set("/", testweb.Article("home", paths...))
		w.articles(paths...)
		if got := w.crawlWith(func(o *Options) { o.MaxPages = 10 }, "/"); got.Fetched != 10 || got.Queued != 21 {
			w.t.Errorf("after 10 pages: %+v", got)
		}
		w.crawl()
		w.crawl()
		for _, path := range paths {
			w.wantHits(path, 1, 1)
		}
	})
}

func TestQueuedPagesWithHigherRankGoFirst(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/", testweb.Article("home", "/fan", "/x", "/y", "/popular"))
		w.site.Set("/fan", testweb.Article("fan", "/popular"))
		w.articles("/x", "/y", "/popular")
		w.configure("fetch.per_host: 1")
		w.crawlWith(func(o *Options) { o.MaxPages = 2 }, "/")
		w.crawlWith(func(o *Options) { o.MaxPages = 1 })
		w.wantDocuments("/", "/fan", "/popular")
	})
}
