package crawler

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// healthCheckAfter is how many requests to a host fail in a row before its
// robots.txt is asked for again. If that fails too, the host's pages are
// postponed without a request each, which is what makes a dead host cheap.
const healthCheckAfter = 8

// notablePause is the shortest Retry-After that is logged.
const notablePause = 5 * time.Second

// play spends a page's turn: on the page, on the robots.txt that must come
// first, or on noting why the page may not be fetched.
func (d *dispatcher) play(turn scheduler.Turn, now time.Time) error {
	job, stillDue, err := d.frontier.Job(turn.Page, now)
	if err != nil {
		return err
	}
	if !stillDue {
		d.queue.Release(turn)
		return nil
	}
	job.Task.AllowPrivate = job.Task.AllowPrivate || d.settings.Fetch.AllowPrivate
	gate, err := d.gates.of(weburl.Origin(job.Task.URL), d.settings)
	if err != nil {
		return err
	}

	if !gate.current(now, job.Task) {
		job.Task, job.IsPage = gate.task(job.Task, d.settings), false
	} else if refusal := gate.refuse(job.Task.URL, d.settings, now); refusal != nil {
		d.logVisit(refusal)
		d.retries.forget(turn)
		d.batcher.addVisit(refusal, turn, now)
		return nil
	}
	if job.IsPage {
		d.pagesLeft--
	}
	job.Task.Cookie = d.cookies.Header(job.Task.URL)
	start := scheduler.Request{Host: turn.Host, CrawlDelay: gate.crawlDelay(d.settings)}
	// Only its end tells when a worker began a request, and so when the next may begin.
	spaced := d.settings.Fetch.Delay > 0 || start.CrawlDelay > 0
	start.Alone = job.Task.Want == visit.WantRobots || d.remote && spaced
	d.queue.Start(start, now)
	d.inFlight++
	d.requests <- &request{turn: turn, job: job, gate: gate}
	return nil
}

// receive takes the end of a request, and sends it to the writer or round again.
func (d *dispatcher) receive(r *request, now time.Time) {
	d.inFlight--
	v, answer := r.visit, scheduler.Answer{Host: r.turn.Host}
	if v == nil {
		answer.Health = scheduler.Unknown
		d.queue.Finish(answer, now)
		d.again(r, now)
		return
	}
	// One clock stamps all visits, whichever machine made them.
	v.Started, v.SentCookie = now.Add(-v.Elapsed), r.job.Task.Cookie != ""
	newCookie := d.cookies.Store(v.URL, v.SetCookies)
	d.logVisit(v)

	switch wait, retry := d.retries.consider(r.turn, v, newCookie, d.settings.Fetch.Retries); {
	case retry:
		d.batcher.addAttempt(v, now)
		d.again(r, now.Add(wait))
	case r.job.Task.Want == visit.WantRobots && v.Outcome == visit.HostFailed && !d.watch && r.gate.mayBeAHiccup(now):
		d.again(r, now) // the queue rests a host that fails
	case r.job.Task.Want == visit.WantRobots:
		d.receiveRobots(r, now)
		answer.CrawlDelay = r.gate.crawlDelay(d.settings)
	default:
		if r.job.IsPage && (v.Listing != nil || !v.Outcome.Requested()) {
			d.pagesLeft++
		}
		r.gate.served = r.gate.served || v.Outcome == visit.Fetched || v.Outcome == visit.Unchanged
		d.batcher.addVisit(v, r.turn, now)
	}

	answer.Elapsed, answer.Health, answer.RetryAfter = v.Elapsed, healthShownBy(v), v.RetryAfter
	if failures := d.queue.Finish(answer, now); failures > 0 && failures%healthCheckAfter == 0 {
		r.gate.doubt(now)
	}
	if v.RetryAfter >= notablePause {
		d.log.Warn("a host asks for a pause", "host", weburl.Host(v.URL), "until", now.Add(v.RetryAfter).Format(time.DateTime))
	}
}

// again gives a request's page another turn, from a given time.
func (d *dispatcher) again(r *request, at time.Time) {
	if r.job.IsPage {
		d.pagesLeft++
	}
	d.retries.wait(r.turn, at)
}

func (d *dispatcher) receiveRobots(r *request, now time.Time) {
	if r.visit.RetryAfter > 0 {
		d.batcher.addAttempt(r.visit, now)
	}
	wasDown := r.gate.answer.Failures > 0
	if robots, settled := r.gate.learn(r.visit, d.settings, now); settled {
		d.batcher.addRobots(robots, now)
		if robots.Failures == 1 {
			d.log.Warn(robots.Problem, "site", robots.Origin)
		} else if wasDown && robots.Outcome == visit.Fetched {
			d.log.Info("the site answers again", "site", robots.Origin)
		}
	}
	d.again(r, now)
}

func healthShownBy(v *visit.Visit) scheduler.Health {
	switch {
	case v.Status == http.StatusTooManyRequests:
		return scheduler.Throttled
	case v.Outcome == visit.HostFailed:
		return scheduler.Failing
	}
	return scheduler.Healthy
}

func (d *dispatcher) logVisit(v *visit.Visit) {
	if !d.log.Enabled(context.Background(), slog.LevelDebug) {
		return
	}
	details := []any{"status", v.Status, "took", v.Elapsed.Round(time.Millisecond)}
	if v.Reason != "" {
		details = append(details, "reason", v.Reason)
	}
	d.log.Debug(v.URL, details...)
}
