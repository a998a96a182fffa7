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
// robots.txt is fetched again. If that fails too, the host's pages are
// postponed without a request each, so that a dead host costs little.
const healthCheckAfter = 8

// notablePause is the shortest Retry-After that is logged.
const notablePause = 5 * time.Second

// handleResult adds a finished request's visit to the batch, or queues its page again.
func (d *dispatcher) handleResult(r *request, now time.Time) {
	d.inFlight--
	d.dropVisit[r.claim.Page] = r.drop
	v, answer := r.visit, scheduler.Answer{Host: r.claim.Host}
	if v == nil {
		answer.Health = scheduler.Unknown
		d.queue.Finish(answer, now)
		d.requeue(r, now)
		return
	}
	// All visits are timed by this machine's clock, since a worker's may differ.
	v.Started, v.SentCookie = now.Add(-v.Elapsed), len(r.job.Task.Cookies) > 0
	newCookie := d.cookies.Note(r.job.Task, v)
	d.cookieSources.note(v)
	d.warnOfWithheldLogin(v)
	d.exactURLs.note(v)
	d.logVisit(v)

	if !r.onlyForCookies && d.passToBrowser(r) {
		answer.Elapsed = v.Elapsed
		d.queue.Finish(answer, now)
		d.requeue(r, now)
		return
	}
	waitsForSite := !d.watch && r.robots.inOutageGrace(now)
	wait, retry := d.retries.shouldRetry(r.claim, v, newCookie, d.settings.Fetch.Retries)
	switch {
	case r.onlyForCookies:
		d.retries.forget(r.claim)
		d.requeue(r, now)
	case retry:
		d.batcher.addAttempt(v, now)
		d.requeue(r, now.Add(wait))
	case r.job.Task.Want == visit.WantRobots && v.Outcome == visit.HostFailed && waitsForSite:
		d.requeue(r, now) // the queue backs off from a failing host
	case r.job.Task.Want == visit.WantRobots:
		d.handleRobots(r, now)
		answer.CrawlDelay = r.robots.crawlDelay(d.settings)
	default:
		if r.job.IsPage && (v.Listing != nil || !v.Outcome.Requested()) {
			d.pagesLeft++
		}
		r.robots.servedPage = r.robots.servedPage || v.Outcome == visit.Fetched || v.Outcome == visit.Unchanged
		d.batcher.addVisit(v, r.claim, now)
	}

	answer.Elapsed, answer.Health, answer.RetryAfter = v.Elapsed, healthShownBy(v), v.RetryAfter
	answer.Processing = v.RenderTime()
	failures := d.queue.Finish(answer, now)
	if failures > 0 && failures%healthCheckAfter == 0 {
		r.robots.expire(now)
	}
	if v.RetryAfter >= notablePause {
		d.log.Warn("a host asks for a pause", "host", weburl.Host(v.URL), "until", now.Add(v.RetryAfter).Format(time.DateTime))
	}
}

// requeue has a request's page handed out again, from a given time on.
func (d *dispatcher) requeue(r *request, at time.Time) {
	if r.job.IsPage {
		d.pagesLeft++
	}
	d.retries.wait(r.claim, at)
}

// handleRobots takes a visit to robots.txt, and queues the page that waited for it.
func (d *dispatcher) handleRobots(r *request, now time.Time) {
	if r.visit.RetryAfter > 0 {
		d.batcher.addAttempt(r.visit, now)
	}
	wasDown := r.robots.answer.Failures > 0
	answer, final := r.robots.update(r.visit, r.storedRobots, d.settings, now)
	if final {
		d.batcher.addRobots(answer, now)
		if answer.Failures == 1 {
			d.log.Warn(answer.Problem, "site", answer.Origin)
		} else if wasDown && answer.Outcome == visit.Fetched {
			d.log.Info("the site answers again", "site", answer.Origin)
		}
	}
	d.requeue(r, now)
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
