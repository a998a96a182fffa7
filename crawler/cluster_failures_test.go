package crawler

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tiercel-crawler/tiercel/crawler/worker/cluster/clustertest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

func TestClusterWorkersJoinAndLeave(t *testing.T) {
	f := newFleet(t)
	f.opts.pollInterval = 20 * time.Millisecond
	paths := f.hub(10)
	release := f.stall("/3", testweb.Article("/3"))
	crawl, first := f.start("/"), f.hire("first")
	f.awaitHits("/3", 1)
	first.stop()
	f.hire("second")
	clustertest.Await(t, "the view to show the change", func() bool {
		return slices.Equal(f.column(`SELECT name || ' ' || state FROM workers ORDER BY name`), []string{"first gone", "second active"})
	})
	release()
	f.finish(crawl)
	f.wantRecordedOnce(paths...)
	f.want(`SELECT name || ': ' || reason FROM workers WHERE visits > 0`, "first: it was stopped", "second: the crawl ended")
}

func TestClusterWorkerIsKilled(t *testing.T) {
	f := newFleet(t)
	f.opts.timing.Silence = briefSilence
	paths := f.hub(10)
	release := f.stall("/3", testweb.Article("/3"))
	crawl, victim := f.start("/"), f.hire("victim")
	f.awaitHits("/3", 1)
	victim.kill()
	f.hire("heir")
	f.awaitLog("it fell silent")
	release()
	f.finish(crawl)
	f.wantRecordedOnce(paths...)
	f.want(`SELECT reason FROM workers WHERE name = 'victim'`, "it fell silent")
}

func TestClusterBrokerRestarts(t *testing.T) {
	for _, keepsStore := range []bool{true, false} {
		t.Run(fmt.Sprint("keeps its store: ", keepsStore), func(t *testing.T) {
			f := newFleet(t)
			f.opts.timing.Silence = briefSilence
			paths := f.hub(10)
			release := f.stall("/0", testweb.Article("/0"))
			f.hire("w", oneAtATime)
			crawl := f.start("/")
			f.awaitHits("/0", 1)
			clustertest.Await(t, "tasks behind the one in hand", func() bool { return f.broker.Usage().Messages > 1 })
			if f.broker.Stop(); !keepsStore {
				f.broker.LoseStore()
			}
			f.awaitLog("lost the broker")
			release() // its result finds no broker
			f.broker.Start()
			f.finish(crawl)
			f.wantRecordedOnce(paths...)
		})
	}
}

func TestClusterCoordinatorIsKilledAndResumed(t *testing.T) {
	f := newFleet(t)
	f.opts.timing.Silence = briefSilence
	paths := f.hub(10)
	release := f.stall("/3", testweb.Article("/3"))
	f.hire("w")
	crawl := f.start("/")
	f.awaitHits("/3", 1)
	// What a kill would leave on disk, without all that a clean stop adds.
	left := filepath.Join(t.TempDir(), "left.db")
	f.withDB(func(db *storage.DB) {
		if err := db.Backup(t.Context(), left); err != nil {
			t.Fatal(err)
		}
	})
	crawl.kill()
	crawl.wait()

	f.opts.Database = left
	crawl = f.start()
	f.awaitHits("/3", 2)
	release() // the dead run's result comes with the new one's
	f.finish(crawl)
	f.wantRecordedOnce(paths...)
	clustertest.Await(t, "the worker to leave both runs", func() bool { return strings.Count(f.log.String(), "left a crawl") >= 2 })
}

func TestClusterRepeatedAndLateMessagesChangeNothing(t *testing.T) {
	f := newFleet(t)
	paths := f.hub(10)
	release := f.stall("/9", testweb.Article("/9"))
	var said atomic.Int64
	f.broker.Listen("tiercel.>", func(conn *nats.Conn, msg *nats.Msg) {
		if msg.Subject == "tiercel.crawls" || strings.HasSuffix(msg.Subject, ".report") {
			return
		}
		for _, delay := range []time.Duration{0, time.Millisecond, 50 * time.Millisecond} {
			time.AfterFunc(delay, func() {
				_ = conn.Publish(msg.Subject, msg.Data) // it fails once the test has ended
				said.Add(1)
			})
		}
	})
	f.hire("a")
	f.hire("b")
	crawl := f.start("/")
	const repeatsPerPage = 3 * 3 // of its task, its claim and its result
	clustertest.Await(t, "the repeats", func() bool { return said.Load() >= int64(repeatsPerPage*len(paths)) })
	release()
	f.finish(crawl)
	f.wantRecordedOnce(paths...)
	f.wantRequestedOnce(paths...)
}

func TestClusterPageThatKillsWorkersEndsAsAnError(t *testing.T) {
	f := newFleet(t)
	f.opts.timing.Silence = briefSilence
	f.configure("fetch: {delay: 0s, per_host: 4, retries: 1}")
	f.site.Set("/", testweb.Article("home", "/bystander", "/poison"))
	// The bystander dies with the first two workers, and would with the third if they shared it.
	deaths, besideIt := atomic.Int64{}, func() bool { return len(f.site.Hits("/bystander")) >= len(f.site.Hits("/poison")) }
	f.site.Set("/bystander", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		wait := clustertest.Patience
		if deaths.Load() >= 2 {
			wait = 100 * time.Millisecond
		}
		select {
		case <-r.Context().Done():
		case <-time.After(wait):
			testweb.Article("bystander").ServeHTTP(w, r)
		}
	}))
	f.stall("/poison", nil)

	crawl := f.start("/")
	for n := 1; n <= 3; n++ {
		victim := f.hire(fmt.Sprint("victim ", n))
		f.awaitHits("/poison", n)
		if n < 3 {
			clustertest.Await(t, "the bystander", besideIt)
		}
		victim.kill()
		deaths.Add(1)
	}
	f.hire("survivor")
	f.finish(crawl)
	f.wantPage("/poison", "error", "3 workers died")
	f.wantHits("/poison", 3, 3)
	f.wantRecordedOnce("/", "/bystander")
}

func TestClusterWaitsForWorkersWithABoundedBacklog(t *testing.T) {
	f := newFleet(t)
	f.configure("fetch: {delay: 0s, concurrency: 5}")
	var seeds []string
	for _, host := range numbered("h%d.test", 30) {
		f.network.Serve(host, testweb.Article(host))
		seeds = append(seeds, "http://"+host+"/")
	}
	crawl := f.start(seeds...)
	f.awaitLog("waiting for a worker; start one of this release with `tiercel worker --nats " + crawl.line.URL)
	clustertest.Await(t, "the backlog", func() bool { return f.broker.Tasks() >= 5 })
	f.broker.AwaitRounds(2)
	if backlog := f.broker.Tasks(); backlog != 5 {
		t.Errorf("%d tasks wait in the broker", backlog)
	}
	f.hire("w")
	f.finish(crawl)
	f.wantRecordedOnce(seeds...)
	if left := f.broker.Usage(); left.Messages+uint64(left.Consumers) > 0 {
		t.Errorf("the crawl left %d tasks and %d consumers behind", left.Messages, left.Consumers)
	}
}

func TestClusterCrawlsShareABrokerAndItsWorkers(t *testing.T) {
	one := newFleet(t)
	two := fleetOn(t, one.broker)
	two.configure("fetch: {delay: 0s, user_agent: second}")
	paths := one.hub(10)
	// Neither can end before both have come this far.
	release := one.stall("/9", testweb.Article("/9"))
	one.hire("w")
	first, second := one.start("/"), two.start("/")
	one.awaitHits("/9", 2)
	release()
	one.finish(first)
	two.finish(second)
	one.wantRecordedOnce(paths...)
	two.wantRecordedOnce(paths...)
	for _, path := range paths {
		hits := one.site.Hits(path)
		if len(hits) != 2 || (hits[0].Header.Get("User-Agent") == "second") == (hits[1].Header.Get("User-Agent") == "second") {
			t.Errorf("want one request for %s under each crawl's settings, got %v", path, hits)
		}
	}
}

func TestClusterWorkerOptionsAreChecked(t *testing.T) {
	for cause, opts := range map[string]WorkOptions{
		"from 1 to 10000": {Concurrency: -1},
		"at most 200":     {Name: strings.Repeat("n", 201)},
		"secret 1 of 1":   {Secrets: []string{"TOKEN=hunter2"}},
	} {
		if err := Work(t.Context(), opts); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
