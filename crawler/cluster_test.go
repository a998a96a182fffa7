package crawler

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/tiercel-crawler/tiercel/crawler/internal/fetch"
	"github.com/tiercel-crawler/tiercel/internal/cluster/clustertest"
	"github.com/tiercel-crawler/tiercel/internal/testweb"
)

func TestClusterStoresWhatOneMachineWould(t *testing.T) {
	f := newFleet(t, func(o *server.Options) { o.MaxPayload = 16 << 10 })
	for path, handler := range map[string]http.Handler{
		"/robots.txt":  testweb.Reply{Type: "text/plain", Body: "User-agent: *\nDisallow: /closed\nSitemap: http://a.test/sitemap.xml"},
		"/sitemap.xml": testweb.Reply{Type: "application/xml", Body: "<urlset><url><loc>http://a.test/listed</loc></url></urlset>"},
		"/": testweb.Page{
			Text: testweb.Prose("home", 300), After: `<a href="/large" rel=nofollow>größer</a>`,
			Links: []string{"/large", "/moved", "/closed", "/missing", "/image", "/ü ^?q=100%", "//bücher.test/"},
		},
		"/large":  testweb.Page{Text: testweb.Prose("large", 20_000)},
		"/listed": testweb.Article("listed").WithHead(`<link rel=canonical href="/">`),
		"/moved":  testweb.Redirect(http.StatusMovedPermanently, "/listed"),
		"/image":  testweb.Reply{Type: "image/png", Body: "\x89PNG"},
	} {
		f.site.Set(path, handler)
	}
	alone := newWorld(t)
	alone.opts.network.Dial = f.network.Dial
	alone.configure(unspaced)
	f.hire("a")
	f.hire("b")
	for _, refresh := range []bool{false, true} {
		alone.opts.Refresh, f.opts.Refresh = refresh, refresh
		alone.crawl("/")
		f.finish(f.start("/"))
		for _, query := range []string{
			`SELECT json_array(url, state, reason, status, content_type, title, fingerprint, declared_canonical, fetch_count, change_count) FROM pages`,
			`SELECT json_array(source_url, target_url, anchor, nofollow) FROM links`,
			`SELECT url || text FROM documents`,
		} {
			f.want(query, alone.column(query)...)
		}
	}
	f.wantDocuments("/", "/large", "/listed")
}

func TestClusterKeepsTheDelayAlsoAfterTasksHaveWaited(t *testing.T) {
	const delay = 60 * time.Millisecond
	for name, c := range map[string]struct{ setting, robots string }{
		"fetch.delay": {"fetch: {delay: 60ms, per_host: 4}", ""},
		"Crawl-delay": {unspaced, "User-agent: *\nCrawl-delay: 0.06"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			f.configure(c.setting)
			f.site.Set("/robots.txt", testweb.Reply{Type: "text/plain", Body: c.robots})
			paths := f.hub(6)
			crawl, first := f.start("/"), f.hire("first")
			f.awaitHits("/0", 1)
			first.stop()
			time.Sleep(5 * delay)

			before, hired := len(f.site.Hits()), time.Now()
			for _, name := range []string{"a", "b", "c"} {
				f.hire(name)
			}
			f.finish(crawl)
			f.wantRecordedOnce(paths...)
			// Load can delay one request towards the next, but bring none before its earliest time.
			for i, hit := range f.site.Hits()[before:] {
				if after := hit.At.Sub(hired); after < time.Duration(i)*delay {
					t.Errorf("request %d came %s after the workers", i, after)
				}
			}
		})
	}
}

func TestClusterKeepsTheLimitForAHost(t *testing.T) {
	f := newFleet(t)
	f.configure("fetch: {delay: 0s, per_host: 2}")
	paths := f.hub(12)
	var open atomic.Int64
	f.network.Serve("a.test", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := open.Add(1); n > 2 {
			t.Errorf("%d requests at once", n)
		}
		time.Sleep(10 * time.Millisecond)
		open.Add(-1)
		f.site.ServeHTTP(w, r)
	}))
	for _, name := range []string{"a", "b", "c"} {
		f.hire(name)
	}
	f.finish(f.start("/"))
	f.wantRecordedOnce(paths...)
}

func TestClusterRetryAfterHoldsBackTasksInTheBroker(t *testing.T) {
	f := newFleet(t)
	paths := f.hub(6)
	var asked atomic.Pointer[time.Time]
	f.network.Serve("a.test", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch at := asked.Load(); {
		case at == nil && r.URL.Path == "/0":
			for f.broker.Usage().Messages < 2 && r.Context().Err() == nil { // until another task waits behind it
				time.Sleep(time.Millisecond)
			}
			asked.Store(new(time.Now()))
			testweb.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"1"}}}.ServeHTTP(w, r)
			return
		case at != nil && time.Since(*at) < time.Second:
			t.Errorf("%s was asked for %s into the pause", r.URL.Path, time.Since(*at))
		}
		f.site.ServeHTTP(w, r)
	}))
	f.hire("w", oneAtATime)
	f.finish(f.start("/"))
	f.want(`SELECT url FROM pages WHERE state = 'ok'`, paths...)
}

func TestClusterCookiesPassFromWorkerToWorker(t *testing.T) {
	f := newFleet(t)
	f.site.Set("/", testweb.Reply{Header: http.Header{"Set-Cookie": {"session=1"}}, Body: testweb.Article("home", "/next").String()})
	release := f.stall("/next", testweb.Article("next"))
	crawl, first := f.start("/"), f.hire("first")
	f.awaitHits("/next", 1)
	first.stop()
	release()
	f.hire("second")
	f.finish(crawl)
	if hits := f.site.Hits("/next"); len(hits) != 2 || hits[1].Header.Get("Cookie") != "session=1" {
		t.Errorf("got %v", hits)
	}
}

func TestClusterWorkersGuardPrivateAddresses(t *testing.T) {
	for setting, state := range map[string]string{"false": "skipped", "true": "ok"} {
		t.Run("allow_private: "+setting, func(t *testing.T) {
			f := newFleet(t)
			f.configure("scope: {hosts: any}", "fetch: {delay: 0s, allow_private: "+setting+"}")
			f.site.Set("/", testweb.Article("home", "http://inner.test/"))
			inner := f.network.Site("inner.test")
			inner.Set("/", testweb.Article("inner"))
			f.hire("w", func(o *WorkOptions) {
				o.network.Resolver = func(context.Context, string) ([]netip.Addr, error) {
					return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
				}
				o.network.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
					return f.network.Dial(ctx, network, "a.test:80") // the Host header picks the site
				}
			})
			f.finish(f.start("/"))
			f.wantPage("/", "ok", "") // as a seed
			f.wantPage("http://inner.test/", state, "")
			if reached := len(inner.Hits()) > 0; reached != (state == "ok") {
				t.Errorf("reached = %t", reached)
			}
		})
	}
}

func TestClusterSecretsComeFromOfferedVariablesAndStayOutOfTheBroker(t *testing.T) {
	const secret, homeOnly = "correct-horse-battery", "not-the-workers-secret"
	f := newFleet(t)
	f.opts.network.LookupEnv = variables(map[string]string{"PASSWORD": homeOnly})
	f.configure("fetch: {delay: 0s, sites: [{host: a.test, user: ann, password_env: PASSWORD}]}")
	f.site.Set("/", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		w.Header().Set("X-Echo", r.Header.Get("Authorization"))
		testweb.Page{Text: testweb.Prose("home", 100) + " Welcome, " + password}.ServeHTTP(w, r)
	}))
	traffic := f.broker.Tap()
	offering := func(names ...string) func(*WorkOptions) {
		return func(o *WorkOptions) {
			o.Secrets, o.network.LookupEnv = names, variables(map[string]string{"PASSWORD": secret, "OTHER": "x"})
		}
	}

	crawl := f.start("/")
	f.hire("discreet", offering("OTHER"))
	f.awaitLog("a worker is refused: the crawl needs the secret PASSWORD")
	f.wantHits("/robots.txt", 0, 0)
	f.hire("trusted", offering("PASSWORD"))
	f.finish(crawl)

	f.want(`SELECT name FROM workers WHERE reason LIKE '%--secret PASSWORD' AND visits = 0`, "discreet")
	basic := base64.StdEncoding.EncodeToString([]byte("ann:" + secret))
	if hits := f.site.Hits("/"); len(hits) != 1 || hits[0].Header.Get("Authorization") != "Basic "+basic {
		t.Errorf("got %v", hits)
	}
	clustertest.Await(t, "the page on the tap", func() bool { return strings.Contains(traffic.String(), "Welcome, ") })
	for _, value := range []string{secret, basic, homeOnly} {
		if strings.Contains(traffic.String()+f.log.String(), value) {
			t.Errorf("%s is in the broker or the log", value)
		}
	}
}

func TestClusterWorkersGetTheCrawlsAuthorities(t *testing.T) {
	f := newFleet(t)
	site := httptest.NewTLSServer(testweb.Article("home"))
	defer site.Close()
	key := []byte("a private key, of some length")
	file := filepath.Join(t.TempDir(), "ca.pem")
	content := append(
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw})...)
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	if sent, err := fetch.ReadAuthorities(file); err != nil || string(sent) != string(site.Certificate().Raw) {
		t.Errorf("workers would get more than the certificate: %v", err)
	}
	f.opts.Set = []string{"fetch.ca_file=" + file}
	crawl := f.start(site.URL)
	if err := os.Remove(file); err != nil { // as on another machine
		t.Fatal(err)
	}
	f.hire("w", func(o *WorkOptions) { o.network.Dial = nil })
	f.finish(crawl)
	f.wantDocuments(site.URL + "/")
}
