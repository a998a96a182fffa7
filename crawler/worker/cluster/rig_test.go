package cluster

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/tiercel-crawler/tiercel/crawler/worker/cluster/clustertest"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage"
)

// rig is a broker, on which a test starts a coordinator and workers with scripted visits.
type rig struct {
	*clustertest.Broker
	t      *testing.T
	env    map[string]string
	timing Timing
	log    clustertest.Record
}

func newRig(t *testing.T, changes ...func(*server.Options)) *rig {
	t.Helper()
	t.Parallel()
	// So long a silence that no load makes a worker seem lost.
	return &rig{Broker: clustertest.NewBroker(t, changes...), t: t, timing: Timing{20 * time.Millisecond, 15 * time.Second}}
}

func (r *rig) broker(url string) Broker {
	return Broker{URL: url, LookupEnv: func(name string) (string, bool) { return r.env[name], r.env[name] != "" }}
}

func (r *rig) logger() *slog.Logger { return slog.New(slog.NewTextHandler(&r.log, nil)) }

func (r *rig) open(url string) (*Coordinator, error) {
	return NewCoordinator(r.t.Context(), r.broker(url), Settings{Config: config.Default()}, r.timing, r.logger())
}

// background runs a job until stop is called or the test ends.
func (r *rig) background(job func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := job(ctx); err != nil {
			r.t.Error(err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	r.t.Cleanup(stop)
	return stop
}

func (r *rig) coordinate() *Coordinator {
	r.t.Helper()
	c, err := r.open(r.URL)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(c.Close)
	r.background(c.Run)
	return c
}

func (r *rig) worker(name string, visitFunc VisitFunc) *Worker {
	return &Worker{
		Broker: r.broker(r.URL), Name: name, Concurrency: 8, Analysis: visit.AnalysisVersion, Log: r.logger(),
		Prepare: func(context.Context, Settings) (Service, error) {
			return Service{Visit: visitFunc, Close: func() {}}, nil
		},
	}
}

// visit asks for a URL until it has a visit, as the dispatcher does.
func (r *rig) visit(c *Coordinator, url string) *visit.Visit {
	ctx, cancel := context.WithTimeout(r.t.Context(), clustertest.Patience)
	defer cancel()
	for ctx.Err() == nil {
		if v := c.Visit(ctx, visit.Task{URL: url}); v != nil {
			return v
		}
	}
	return failure(visit.Task{URL: url}, ctx.Err())
}

func (r *rig) wantVisit(c *Coordinator, url string) {
	r.t.Helper()
	if v := r.visit(c, url); v.Outcome != visit.Unchanged {
		r.t.Errorf("%s: %s\n%s", url, v.Reason, &r.log)
	}
}

func (r *rig) awaitLog(words string) {
	r.t.Helper()
	clustertest.Await(r.t, words, func() bool { return strings.Contains(r.log.String(), words) })
}

func (r *rig) awaitWorker(c *Coordinator, name string, state storage.WorkerState) (found storage.Worker) {
	r.t.Helper()
	clustertest.Await(r.t, name+" to be "+string(state), func() bool {
		for _, found = range c.Workers() {
			if found.Name == name {
				return found.State == state
			}
		}
		return false
	})
	return found
}

func unchanged(context.Context, visit.Task) *visit.Visit {
	return &visit.Visit{Outcome: visit.Unchanged}
}
