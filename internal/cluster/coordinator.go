package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	// brokerTimeout is how long the broker may take to answer a question.
	brokerTimeout = 5 * time.Second
	// remindEvery spaces the repeats of a warning whose cause lasts.
	remindEvery = time.Minute
)

// Coordinator is a crawl's end of the cluster. Its Visit makes headway only during Run.
type Coordinator struct {
	log     *slog.Logger
	link    *link
	run     runID
	pace    Pace
	welcome welcome // for a worker that joins

	queue  *queue
	ledger *ledger
	roster *roster
	vetter vetter
}

// NewCoordinator connects to a broker and sets up a queue there. The caller must close it.
func NewCoordinator(ctx context.Context, broker Broker, settings Settings, pace Pace, log *slog.Logger) (*Coordinator, error) {
	link, err := broker.connect("tiercel crawl", log)
	if err != nil {
		return nil, err
	}
	shared := *settings.Config // less the long lists that only the coordinator reads
	shared.Scope.Include, shared.Scope.Exclude, shared.Layers.Pins = nil, nil, nil
	pace = pace.orUsual()
	c := &Coordinator{
		log: log, link: link, run: runID(rand.Text()), pace: pace,
		welcome: welcome{Settings: shared.YAML(), Authorities: settings.Authorities},
		ledger:  newLedger(maxResultBytes(shared.Fetch.MaxBody), pace),
		roster:  &roster{log: log, workers: map[string]*storage.Worker{}},
		vetter:  vetter{weburl.NewNormalizer(nil)},
	}
	if err := c.open(ctx); err != nil {
		link.Close()
		return nil, fmt.Errorf("the broker at %s: %w", link.address, err)
	}
	return c, nil
}

func (c *Coordinator) open(ctx context.Context) error {
	if size := len(toJSON(c.welcome)); int64(size) > c.link.MaxPayload() {
		return fmt.Errorf("its max_payload is %d bytes, and the settings need %d", c.link.MaxPayload(), size)
	}
	js, err := jetstream.New(c.link.Conn, jetstream.WithDefaultTimeout(brokerTimeout))
	if err != nil {
		return err
	}
	c.queue = &queue{js: js, run: c.run, ackWait: c.pace.Silence}
	if err := c.queue.open(ctx); errors.Is(err, jetstream.ErrJetStreamNotEnabled) {
		return errors.New("JetStream is off; start it with `nats-server -js`")
	} else if err != nil {
		return fmt.Errorf("set up the stream %s: %w", streamName, err)
	}
	for verb, handler := range map[string]nats.MsgHandler{verbReport: c.onReport, verbClaim: c.onClaim, verbPart: c.onPart} {
		if _, err := c.link.Subscribe(c.run.subject(verb), handler); err != nil {
			return err
		}
	}
	return nil
}

// Close lets the workers go and clears the queue. What it cannot tell the broker expires there.
func (c *Coordinator) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), c.pace.parting())
	defer cancel()
	if err := errors.Join(c.announce(true), c.queue.remove(ctx)); err != nil {
		c.log.Debug("could not clear the queue: " + err.Error())
	}
	c.link.Close()
}

// Workers returns the workers that have been heard from.
func (c *Coordinator) Workers() []storage.Worker { return c.roster.list() }

// Visit has a worker carry out a task. It returns nil if ctx ends first, or if
// the task was given back or lost. It is safe for concurrent use.
func (c *Coordinator) Visit(ctx context.Context, task visit.Task) *visit.Visit {
	e, solo, err := c.ledger.add(task.URL)
	if err != nil {
		return failure(task, err)
	}
	defer c.ledger.drop(e)
	// After any other error the audit finds the task missing, once the broker is back.
	if err := c.queue.put(&order{e.id, solo, task}); errors.Is(err, nats.ErrMaxPayload) {
		return failure(task, errors.New("the request is larger than the broker's max_payload"))
	}
	select {
	case <-ctx.Done():
		return nil
	case r := <-e.done:
		if r.release == nil {
			return nil
		}
		defer r.release() // only now, so that the worker's next claim meets any pause
		return c.accept(task, e, r)
	}
}

func (c *Coordinator) accept(task visit.Task, e *entry, r result) *visit.Visit {
	worker := tidy(e.claim.worker, MaxNameBytes)
	var v *visit.Visit
	if r.err == nil {
		v, r.err = c.vetter.read(r.data, task)
	}
	if r.err != nil {
		c.log.Warn("a worker's result is unusable: "+r.err.Error(), "worker", worker, "url", task.URL)
		return failure(task, fmt.Errorf("the result from the worker %s is unusable: %w", worker, r.err))
	}
	now := time.Now()
	v.Elapsed = min(max(v.Elapsed, 0), now.Sub(e.claimedAt))
	v.Started = now.Add(-v.Elapsed)
	// No task waits beside a request for robots.txt, which may have led to a host that the scheduler does not pause.
	if v.RetryAfter > 0 && task.Want != visit.WantRobots {
		c.ledger.pause(weburl.Host(task.URL), now.Add(v.RetryAfter))
	}
	c.roster.credit(worker)
	return v
}

func failure(task visit.Task, cause error) *visit.Visit {
	return &visit.Visit{URL: task.URL, Started: time.Now(), Outcome: visit.Failed, Reason: cause.Error()}
}

// Run announces the crawl and looks after its queue until ctx ends, or the broker is lost for good.
func (c *Coordinator) Run(ctx context.Context) error {
	ticker := time.NewTicker(c.pace.Tick)
	defer ticker.Stop()
	moment := 2 * c.pace.Tick // for workers that are there to answer
	unstaffed := reminder{time.Now().Add(moment)}
	var troubled, lossy reminder
	for {
		withdrawn, err := c.audit(ctx)
		now := time.Now()
		active := c.roster.expire(now.Add(-c.pace.Silence))
		if active > 0 || !c.link.IsConnected() {
			unstaffed.due = now.Add(moment)
		}
		switch {
		case ctx.Err() != nil, !c.link.IsConnected(): // the link reports an outage
		case err != nil && troubled.ring(now):
			c.log.Warn("waiting for the broker's queue: "+err.Error(), "broker", c.link.address)
		case withdrawn > 0 && active > 0 && lossy.ring(now): // without workers, tasks just expire
			c.log.Info("the broker has lost some tasks, which are handed out again", "count", withdrawn)
		case unstaffed.ring(now):
			c.log.Warn("waiting for a worker; start one with `tiercel worker --nats " + c.link.address + "`")
		}
		select {
		case <-ctx.Done():
			return nil
		case <-c.link.closed:
			return c.link.closedError()
		case <-ticker.C:
		}
	}
}

func (c *Coordinator) audit(ctx context.Context) (withdrawn int, err error) {
	if err := c.announce(false); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.pace.Silence) // a broker that restarts forgets the question
	defer cancel()
	held, err := c.queue.held(ctx)
	if err != nil {
		return 0, err
	}
	return c.ledger.audit(held, time.Now()), nil
}

func (c *Coordinator) announce(ended bool) error {
	return c.link.Publish(announceSubject, toJSON(announcement{c.run, c.pace, ended}))
}

// reminder lets a warning through now and then.
type reminder struct{ due time.Time }

func (r *reminder) ring(now time.Time) bool {
	if now.Before(r.due) {
		return false
	}
	r.due = now.Add(remindEvery)
	return true
}

func toJSON[T announcement | report | welcome](message T) []byte {
	data, _ := json.Marshal(message) // these types hold nothing that could fail
	return data
}
