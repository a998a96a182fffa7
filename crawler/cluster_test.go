package crawler

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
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

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/worker"
	"github.com/tiercel-crawler/tiercel/crawler/worker/cluster/clustertest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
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

func TestTheDelayHoldsAlsoAfterTasksHaveWaitedForAWorker(t *testing.T) {
	for name, c := range map[string]struct{ setting, robots string }{
		"fetch.delay": {"fetch: {delay: 1s, per_host: 4}", ""},
		"Crawl-delay": {unspaced, "User-agent: *\nCrawl-delay: 1"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.configure(c.setting)
				w.site.Set("/robots.txt", testweb.Reply{Type: "text/plain", Body: c.robots})
				paths := numbered("/%d", 6)
				w.articles(paths...)
				w.site.Set("/", testweb.Article("home", paths...))
				workerReturns := time.Now().Add(time.Minute)
				w.crawlRemotely(func() {
					if len(w.site.Hits("/")) > 0 {
						time.Sleep(time.Until(workerReturns))
					}
				}, "/")

				w.wantDocuments(append(paths, "/")...)
				hits := w.site.Hits()
				for i, hit := range hits[1:] {
					if gap := hit.At.Sub(hits[i].At); gap < time.Second {
						t.Errorf("request %d came %s after the one before", i+1, gap)
					}
				}
			})
		})
	}
}

// crawlRemotely dispatches as a coordinator does, but on the simulated clock,
// which a broker cannot share. It calls queued where a task would wait in the broker.
func (w *world) crawlRemotely(queued func(), seed string) {
	w.t.Helper()
	opts := w.opts
	opts.Seeds, opts.NATS = []string{w.url(seed)}, "unused"
	start, err := opts.resolve(w.t.Context())
	if err != nil {
		w.t.Fatal(err)
	}
	visitor, err := worker.New(start.Config, opts.network)
	if err != nil {
		w.t.Fatal(err)
	}
	defer visitor.Close()
	c, err := openCrawl(w.t.Context(), opts.Setup, start.Config, true)
	if err != nil {
		w.t.Fatal(err)
	}
	c.fetches = true
	c.chosen.Store(start)
	c.notifier = must(newNotifier(start.Config, opts))(w.t)
	c.useAnalyser(visitor.Analyser())
	_, err = c.run(w.t.Context(), opts, func(ctx context.Context, task visit.Task) *visit.Visit {
		queued()
		return visitor.Visit(ctx, task)
	})
	if err := errors.Join(err, c.close()); err != nil {
		w.t.Fatal(err)
	}
}

func TestClusterKeepsTheLimitForAHost(t *testing.T) {
	f := newFleet(t)
	f.configure("fetch: {delay: 0s, per_host: 2}")
	paths := f.hub(12)
	release := []func(){f.stall("/0", testweb.Article("/0")), f.stall("/1", testweb.Article("/1"))}
	for _, name := range []string{"a", "b", "c"} {
		f.hire(name)
	}
	crawl := f.start("/")
	f.awaitHits("/0", 1)
	f.awaitHits("/1", 1)
	before := len(f.site.Hits())
	f.broker.AwaitRounds(2)
	if more := len(f.site.Hits()) - before; more > 0 {
		t.Errorf("%d more requests while two were open", more)
	}
	for _, release := range release {
		release()
	}
	f.finish(crawl)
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
