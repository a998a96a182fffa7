package crawler

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/internal/fetch"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

// patience is the longest pause of a host that a crawl which does not watch sits out.
const patience = 2 * time.Minute

// visitFunc carries out a task. It returns nil if it could not, because ctx
// ended or a worker was lost, and the task then counts as never given.
type visitFunc func(context.Context, visit.Task) *visit.Visit

// request is a task under way. A request for robots.txt is made on the turn of
// the page that needs it.
type request struct {
	turn  scheduler.Turn
	job   storage.Job
	gate  *gate
	visit *visit.Visit
}

// bulletin tells the dispatcher of what another goroutine has stored.
type bulletin struct {
	hosts    []int64 // whose agenda has changed
	newSeeds bool
}

// dispatcher owns all that decides what is fetched when, on one goroutine. A
// page stays claimed from its turn until its visit is committed, and its host's
// agenda is read again only after that, so no page is handed out twice.
type dispatcher struct {
	crawl    *crawl
	log      *slog.Logger
	settings *config.Config
	meter    *meter
	watch    bool
	remote   bool // requests go to workers

	frontier *storage.Frontier
	queue    *scheduler.Queue
	window   window
	gates    *gates
	cookies  *fetch.Cookies
	retries  retries
	batcher  batcher

	requests  chan *request
	inFlight  int
	pagesLeft int
}

func newDispatcher(c *crawl, frontier *storage.Frontier, opts Options, meter *meter) *dispatcher {
	// Without Watch, pages that come due during the run are left for the next.
	var horizon time.Time
	if !opts.Watch {
		horizon = time.Now()
	}
	d := &dispatcher{
		crawl: c, log: c.log, meter: meter, watch: opts.Watch, remote: opts.NATS != "",
		frontier:  frontier,
		queue:     scheduler.NewQueue(frontier.Waiting, horizon),
		gates:     newGates(frontier),
		cookies:   fetch.NewCookies(),
		retries:   retries{tries: map[int64]int{}},
		batcher:   batcher{writer: c.writer, done: make(chan written, 1)},
		pagesLeft: cmp.Or(opts.MaxPages, math.MaxInt),
	}
	d.window = window{frontier: frontier, queue: d.queue, watch: opts.Watch, owed: true}
	d.takeSettings()
	return d
}

func (d *dispatcher) takeSettings() {
	if settings := d.crawl.settings.Load(); settings != d.settings {
		d.settings = settings
		d.queue.SetPoliteness(settings.Fetch.PerHost, settings.Fetch.Delay)
	}
}

// run dispatches until all is done or ctx ends, and stores every visit that it got.
func (d *dispatcher) run(ctx context.Context, visit visitFunc, bulletins <-chan bulletin) error {
	concurrency := d.settings.Fetch.Concurrency
	d.requests = make(chan *request, concurrency)
	answers := make(chan *request, concurrency)
	visiting, abort := context.WithCancel(ctx)
	var visitors sync.WaitGroup
	for range concurrency {
		visitors.Go(func() {
			for r := range d.requests {
				r.visit = visit(visiting, r.job.Task)
				answers <- r
			}
		})
	}

	err := d.loop(ctx, answers, bulletins)
	abort()
	close(d.requests)
	visitors.Wait()
	for range d.inFlight {
		d.receive(<-answers, time.Now())
	}
	return cmp.Or(err, d.batcher.drain(d.meter))
}

func (d *dispatcher) loop(ctx context.Context, answers <-chan *request, bulletins <-chan bulletin) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		now := time.Now()
		if err := d.advance(now); err != nil {
			return err
		}
		if d.finished(now) {
			return nil
		}
		if wake := d.nextWake(); wake.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(wake.Sub(now))
		}

		var err error
		select {
		case <-ctx.Done():
		case <-timer.C:
		case r := <-answers:
			d.receive(r, time.Now())
		case result := <-d.batcher.done:
			err = d.committed(result)
		case news := <-bulletins:
			if news.newSeeds {
				d.gates.cache.Purge() // a seed that is given again has its robots.txt expire
			}
			err = d.window.refresh(news.hosts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// advance does all that can be done now without waiting.
func (d *dispatcher) advance(now time.Time) error {
	d.takeSettings()
	if err := d.release(d.retries.due(now), nil); err != nil {
		return err
	}
	if err := d.window.sweep(now); err != nil {
		return err
	}
	for d.hasRoom() {
		turn, ok, err := d.queue.Next(now)
		if err != nil {
			return err
		}
		if !ok {
			break
		}
		if err := d.play(turn, now); err != nil {
			return err
		}
	}
	d.batcher.flushIfReady(now, d.inFlight == 0)
	return nil
}

func (d *dispatcher) hasRoom() bool {
	return d.inFlight < cap(d.requests) && !d.batcher.full() && d.pagesLeft > 0
}

func (d *dispatcher) idle() bool {
	return d.inFlight == 0 && d.batcher.idle() && len(d.retries.waiting) == 0
}

func (d *dispatcher) finished(now time.Time) bool {
	switch {
	case !d.idle():
		return false
	case d.pagesLeft == 0:
		return true
	case d.watch || !d.window.complete():
		return false
	}
	wake, hasWork := d.queue.Wake()
	deadline := now.Add(patience)
	if hasWork && wake.After(deadline) && !d.queue.WorthWaitingFor(deadline) {
		d.log.Warn("the pages that are left are on hosts that asked for a pause; crawl again after " + wake.Format(time.DateTime))
		return true
	}
	return !hasWork
}

// nextWake returns when advance next has something to do, or the zero time.
func (d *dispatcher) nextWake() (wake time.Time) {
	times := [...]time.Time{d.batcher.deadline(), d.retries.next(), d.window.next(), {}}
	if d.hasRoom() {
		times[len(times)-1], _ = d.queue.Wake()
	}
	for _, at := range times {
		if !at.IsZero() && (wake.IsZero() || at.Before(wake)) {
			wake = at
		}
	}
	return wake
}

func (d *dispatcher) committed(result written) error {
	d.batcher.writing = false
	d.meter.add(result.tally)
	if result.err != nil {
		return result.err
	}
	return d.release(result.turns, result.woken)
}

// release ends claims, and reads the agendas of their hosts and of some others.
func (d *dispatcher) release(turns []scheduler.Turn, hosts []int64) error {
	for _, turn := range turns {
		d.queue.Release(turn)
		hosts = append(hosts, turn.Host)
	}
	return d.window.refresh(hosts)
}
