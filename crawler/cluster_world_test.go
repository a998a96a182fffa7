package crawler

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/worker/cluster"
	"github.com/tiercel-crawler/tiercel/crawler/worker/cluster/clustertest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

const (
	// No load makes a worker seem lost within steadySilence. Tests that wait for
	// a loss use briefSilence, and so must allow for a page being asked for again.
	steadySilence = 15 * time.Second
	briefSilence  = time.Second

	unspaced = "fetch: {delay: 0s, per_host: 4}"
)

// fleet is a world on the real clock, whose crawls go through a real broker.
type fleet struct {
	*world
	broker *clustertest.Broker
}

func newFleet(t *testing.T, changes ...func(*server.Options)) *fleet {
	t.Helper()
	t.Parallel()
	return fleetOn(t, clustertest.NewBroker(t, changes...))
}

func fleetOn(t *testing.T, broker *clustertest.Broker) *fleet {
	t.Helper()
	f := &fleet{newWorld(t), broker}
	f.opts.NATS, f.opts.timing = broker.URL, cluster.Timing{Tick: 20 * time.Millisecond, Silence: steadySilence}
	f.opts.network = fetch.Options{LookupEnv: variables(nil)}
	f.configure(unspaced)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(f.log.String())
		}
	})
	return f
}

func variables(values map[string]string) func(string) (string, bool) {
	return func(name string) (string, bool) { return values[name], values[name] != "" }
}

// process is a crawl or a worker in the background, on a line of its own to the broker.
type process struct {
	tb     testing.TB
	line   clustertest.Line
	cancel context.CancelFunc
	done   chan struct{}
}

func (f *fleet) spawn(run func(ctx context.Context, broker string) error) *process {
	ctx, cancel := context.WithCancel(context.Background())
	p := &process{f.t, f.broker.NewLine(), cancel, make(chan struct{})}
	go func() {
		defer close(p.done)
		if err := run(ctx, p.line.URL); err != nil {
			f.t.Error(err)
		}
	}()
	f.t.Cleanup(p.stop)
	return p
}

func (p *process) wait() {
	p.tb.Helper()
	select {
	case <-p.done:
	case <-time.After(clustertest.Patience):
		p.tb.Fatal("it did not end")
	}
}

func (p *process) stop() {
	p.cancel()
	p.wait()
}

// kill stops it without letting it send anything more.
func (p *process) kill() {
	p.line.Cut()
	p.cancel()
}

// start begins a crawl, and returns once its database can be read.
func (f *fleet) start(seeds ...string) *process {
	opts, begun := f.opts, make(chan struct{})
	for _, seed := range seeds {
		opts.Seeds = append(opts.Seeds, f.url(seed))
	}
	begin := sync.OnceFunc(func() { close(begun) })
	opts.Progress = func(Progress) { begin() }
	defer func() { <-begun }()
	return f.spawn(func(ctx context.Context, broker string) error {
		defer begin()
		opts.NATS = broker
		_, err := Crawl(ctx, opts)
		return err
	})
}

func (f *fleet) finish(crawl *process) {
	f.t.Helper()
	crawl.wait()
	f.verify()
}

// hire starts a worker, which alone can reach the sites.
func (f *fleet) hire(name string, changes ...func(*WorkOptions)) *process {
	opts := WorkOptions{
		Name: name, Logger: slog.New(slog.NewTextHandler(&f.log, nil)).With("at", name),
		network: fetch.Options{Dial: f.network.Dial, LookupEnv: variables(nil)},
	}
	for _, change := range changes {
		change(&opts)
	}
	return f.spawn(func(ctx context.Context, broker string) error {
		opts.NATS = broker
		return Work(ctx, opts)
	})
}

func oneAtATime(o *WorkOptions) { o.Concurrency = 1 }

func (f *fleet) awaitLog(words string) {
	f.t.Helper()
	clustertest.Await(f.t, words, func() bool { return strings.Contains(f.log.String(), words) })
}

func (f *fleet) awaitHits(path string, n int) {
	f.t.Helper()
	clustertest.Await(f.t, "a request for "+path, func() bool { return len(f.site.Hits(path)) >= n })
}

// hub serves a home page that links to some articles, and returns all their paths.
func (f *fleet) hub(articles int) []string {
	paths := numbered("/%d", articles)
	f.articles(paths...)
	f.site.Set("/", testweb.Article("home", paths...))
	return append(paths, "/")
}

// stall holds back the answers for a path until release is called.
func (f *fleet) stall(path string, answer http.Handler) (release func()) {
	released := make(chan struct{})
	f.site.Set(path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
			answer.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}))
	return func() { close(released) }
}

func (f *fleet) wantRecordedOnce(paths ...string) {
	f.t.Helper()
	f.want(`SELECT url FROM pages WHERE state = 'ok' AND fetch_count = 1`, paths...)
	f.want(`SELECT url FROM fetches WHERE status = 200`, paths...)
}

func (f *fleet) wantRequestedOnce(paths ...string) {
	f.t.Helper()
	for _, path := range paths {
		f.wantHits(path, 1, 1)
	}
}
