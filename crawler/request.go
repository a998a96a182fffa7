package crawler

import (
	"cmp"
	"context"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/worker/analysis"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage/frontier"
)

// request is a task in flight. A request for robots.txt or for cookies holds
// the claim of the page that is waiting for it.
type request struct {
	claim        scheduler.Turn
	job          frontier.Job
	robots       *siteRobots
	storedRobots frontier.Robots // if the request is for robots.txt
	// setsCookies says that the host's other pages wait for its answer, and onlyForCookies that it is not stored.
	setsCookies, onlyForCookies bool

	// The worker pool sets these.
	visit *visit.Visit // nil if the task was not carried out
	drop  context.CancelFunc
}

// startRequest hands a claimed page to the worker pool. If the site's robots.txt
// is not at hand, it requests that instead, and the page is queued again afterwards.
// A page that may not be fetched goes straight to the batch, with the reason.
func (d *dispatcher) startRequest(claim scheduler.Turn, now time.Time) error {
	claim, err := d.yieldToSeed(claim, now)
	if err != nil {
		return err
	}
	job, stillDue, err := d.conn.Job(claim.Page, now)
	if err != nil {
		return err
	}
	if !stillDue {
		d.queue.Release(claim)
		return nil
	}
	job.Task.AllowPrivate = job.Task.AllowPrivate || d.settings.Fetch.AllowPrivate
	job.Task.Selectors = analysis.OwnSelectors(d.settings.Content, job.Task.URL)
	job.Task.ExactURL = d.exactURLs.of(job.Task.URL)
	if err := d.planRendering(claim.Page, &job); err != nil {
		return err
	}
	robots, err := d.robots.get(weburl.Origin(job.Task.URL), d.settings)
	if err != nil {
		return err
	}
	if job.Held || robots.answer.Doubted {
		robots.expireIfOld(d.settings, now)
	}

	r := &request{claim: claim, job: job, robots: robots}
	if !robots.fresh(now, job.Task) {
		if r.storedRobots, err = d.conn.Robots(robots.answer.Origin); err != nil {
			return err
		}
		r.job.Task, r.job.IsPage = robots.task(job.Task, d.settings), false
		return d.send(r, now)
	}
	refusal := d.refusal(job.Task, robots, now)
	if refusal != nil {
		d.logVisit(refusal)
		d.retries.forget(claim)
		d.batcher.addVisit(refusal, claim, now)
		return nil
	}
	if err := d.waitForCookies(r, now); err != nil {
		return err
	}
	return d.send(r, now)
}

func (d *dispatcher) send(r *request, now time.Time) error {
	task := &r.job.Task
	if r.job.IsPage {
		d.pagesLeft--
	}
	task.Render.Rules = d.requestRules()
	if err := d.equip(task); err != nil {
		return err
	}
	start := scheduler.Request{Host: r.claim.Host, CrawlDelay: r.robots.crawlDelay(d.settings)}
	// When a remote worker began a request is known only once it has finished, so
	// a host with a delay gets one request at a time.
	spacedRemotely := d.remote && (d.settings.Fetch.Delay > 0 || start.CrawlDelay > 0)
	start.Alone = task.Want == visit.WantRobots || r.setsCookies || spacedRemotely
	d.queue.Start(start, now)
	d.inFlight++
	d.requests <- r
	return nil
}

// refusal returns the visit to store for a task that must not be carried out, or nil.
func (d *dispatcher) refusal(task visit.Task, robots *siteRobots, now time.Time) *visit.Visit {
	if d.crawl.crashes.GivenUp(task.URL) {
		v := givenUpVisit(task.URL, now)
		d.log.Warn(v.Reason, "url", v.URL)
		return v
	}
	v := robots.refusal(cmp.Or(task.ExactURL, task.URL), d.settings, now)
	if v != nil {
		v.URL = task.URL
	}
	return v
}
