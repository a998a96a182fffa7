package crawler

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

// maxPauseWait is the longest that a crawl without Watch waits for a host that asked for a pause.
const maxPauseWait = 2 * time.Minute

// visitFunc carries out a task. It returns nil if it could not, because ctx
// ended or a worker was lost, and the page is then queued again.
// A large visit counts against a memory budget until ctx ends.
type visitFunc func(context.Context, visit.Task) *visit.Visit

// queueUpdate tells the dispatcher that another goroutine has changed the database.
type queueUpdate struct {
	hosts    []int64 // whose due times have changed
	newSeeds bool
}

// dispatcher decides what is fetched when. Only one goroutine uses it.
//
// A page is claimed (a [scheduler.Turn]) from when the queue hands it out until
// its visit is committed. Its host's due times are read again only after that,
// so no page is handed out twice.
type dispatcher struct {
	crawl    *crawl
	log      *slog.Logger
	settings *config.Config
	meter    *meter
	watch    bool
	remote   bool // requests go to workers

	conn          *storage.ReadConn
	queue         *scheduler.Queue
	hosts         hostLoader
	latecomers    latecomers
	robots        *robotsCache
	cookies       *fetch.Cookies
	cookieSources cookieSources
	// withheldFrom holds the hosts whose withheld login has been warned of.
	withheldFrom map[string]bool
	// needBrowser holds the pages that a worker without a browser has passed on.
	needBrowser map[int64]bool
	exactURLs   exactURLs
	retries     retries
	batcher     batcher

	requests chan *request
	// dropVisit ends the context of a claimed page's request, which frees the memory budget that its visit holds.
	dropVisit map[int64]context.CancelFunc
	inFlight  int
	pagesLeft int
}

func newDispatcher(c *crawl, conn *storage.ReadConn, opts Options, meter *meter) *dispatcher {
	// Without Watch, the queue has only what is due at the start, so that no page is fetched twice.
	var horizon time.Time
	if !opts.Watch {
		horizon = time.Now()
	}
	d := &dispatcher{
		crawl: c, log: c.log, meter: meter, watch: opts.Watch, remote: opts.NATS != "",
		conn:          conn,
		queue:         scheduler.NewQueue(conn.Waiting, horizon),
		robots:        newRobotsCache(conn),
		cookies:       fetch.NewCookies(),
		cookieSources: newCookieSources(conn),
		withheldFrom:  map[string]bool{},
		needBrowser:   map[int64]bool{},
		exactURLs:     newExactURLs(),
		dropVisit:     map[int64]context.CancelFunc{},
		retries:       retries{tries: map[int64]int{}},
		batcher:       batcher{crawl: c, done: make(chan commitResult, 1)},
		pagesLeft:     cmp.Or(opts.MaxPages, math.MaxInt),
	}
	d.latecomers = latecomers{writer: c.writer, horizon: horizon}
	d.hosts = hostLoader{conn: conn, queue: d.queue, watch: opts.Watch, scanNeeded: true}
	d.loadSettings()
	return d
}

func (d *dispatcher) loadSettings() {
	settings := d.crawl.settings.Load()
	if settings != d.settings {
		d.settings = settings
		d.queue.SetPoliteness(settings.Fetch.PerHost, settings.Fetch.Delay)
	}
}

// run dispatches until all is done or ctx ends, and stores every visit that it got.
func (d *dispatcher) run(ctx context.Context, visit visitFunc, updates <-chan queueUpdate) error {
	concurrency := d.settings.Fetch.Concurrency
	if !d.remote {
		concurrency = fetch.LimitConcurrency(concurrency, d.log)
	}
	d.requests = make(chan *request, concurrency)
	results := make(chan *request, concurrency)
	visiting, abort := context.WithCancel(ctx)
	var visitors sync.WaitGroup
	for range concurrency {
		visitors.Go(func() {
			for r := range d.requests {
				var ctx context.Context
				ctx, r.drop = context.WithCancel(visiting)
				r.visit = d.crawl.notModified.apply(ctx, r.job, visit(ctx, r.job.Task))
				results <- r
			}
		})
	}

	err := d.loop(ctx, results, updates)
	abort()
	close(d.requests)
	visitors.Wait()
	for range d.inFlight {
		d.handleResult(<-results, time.Now())
	}
	return cmp.Or(err, d.batcher.drain(d.meter))
}

// loop alternates between starting work and waiting for the next event.
func (d *dispatcher) loop(ctx context.Context, results <-chan *request, updates <-chan queueUpdate) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		now := time.Now()
		if err := d.advance(now); err != nil {
			return err
		}
		finished := d.finished(now)
		found, err := d.takeLatecomers(now, finished)
		switch {
		case err != nil:
			return err
		case found:
			continue
		case finished:
			d.warnOfPauses()
			return nil
		}
		wake := d.nextWake()
		if wake.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(wake.Sub(now))
		}

		select {
		case <-ctx.Done():
		case <-timer.C:
		case r := <-results:
			d.handleResult(r, time.Now())
		case result := <-d.batcher.done:
			err = d.committed(result)
		case update := <-updates:
			if update.newSeeds {
				d.robots.entries.Purge() // adding a seed again expires its stored robots.txt
			}
			err = d.hosts.reload(update.hosts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// advance starts as many requests as it can, and a commit if one is due.
func (d *dispatcher) advance(now time.Time) error {
	d.loadSettings()
	if err := d.release(d.retries.due(now), nil); err != nil {
		return err
	}
	if err := d.hosts.scan(now); err != nil {
		return err
	}
	for d.hasRoom() {
		claim, ok, err := d.queue.Next(now)
		if err != nil {
			return err
		}
		if !ok {
			break
		}
		if err := d.startRequest(claim, now); err != nil {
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
	case d.watch || !d.hosts.complete():
		return false
	}
	wake, hasWork := d.queue.Wake()
	deadline := now.Add(maxPauseWait)
	onlyPausedHostsLeft := hasWork && wake.After(deadline) && !d.queue.WorthWaitingFor(deadline)
	return !hasWork || onlyPausedHostsLeft
}

// warnOfPauses is for a run that has finished.
func (d *dispatcher) warnOfPauses() {
	wake, hasWork := d.queue.Wake()
	if hasWork && d.pagesLeft > 0 {
		d.log.Warn("the pages that are left are on hosts that asked for a pause; crawl again after " + wake.Format(time.DateTime))
	}
}

// takeLatecomers reports whether any host may have more work now.
func (d *dispatcher) takeLatecomers(now time.Time, finished bool) (found bool, err error) {
	if d.watch || d.pagesLeft == 0 {
		return false, nil
	}
	hosts, err := d.latecomers.look(now, finished)
	if err != nil || len(hosts) == 0 {
		return false, err
	}
	return true, d.hosts.reload(hosts)
}

// nextWake returns when advance next has something to do, or the zero time.
func (d *dispatcher) nextWake() (wake time.Time) {
	times := [...]time.Time{d.batcher.deadline(), d.retries.next(), d.hosts.next(), {}}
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

// committed ends the claims of a batch that the writer has stored.
func (d *dispatcher) committed(result commitResult) error {
	d.batcher.writing = false
	d.meter.add(result.tally)
	if result.err != nil {
		return result.err
	}
	return d.release(result.claims, result.hosts)
}

// release ends claims, and reloads their hosts and the given ones.
func (d *dispatcher) release(claims []scheduler.Turn, hosts []int64) error {
	for _, claim := range claims {
		drop, requested := d.dropVisit[claim.Page]
		if requested {
			drop()
			delete(d.dropVisit, claim.Page)
		}
		d.queue.Release(claim)
		hosts = append(hosts, claim.Host)
	}
	return d.hosts.reload(hosts)
}
