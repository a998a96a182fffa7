package linkcheck

import (
	"context"
	"net/http"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch/hostgate"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// Send carries out a task. It returns nil if it could not, because ctx ended or a worker was lost.
type Send func(context.Context, visit.Task) *visit.Visit

// Pacer takes checks and the crawl's own requests through one gate, so that
// together they keep to each host's pace. It is safe for concurrent use.
type Pacer struct {
	carryOut Send
	settings func() *config.Config
	gate     hostgate.Gate
}

// NewPacer returns a Pacer that asks for the settings at each request, since they may change.
func NewPacer(send Send, settings func() *config.Config) *Pacer {
	return &Pacer{carryOut: send, settings: settings, gate: hostgate.Gate{Remembers: true}}
}

// Send is for the crawl's own tasks, whose pauses are the scheduler's to keep.
func (p *Pacer) Send(ctx context.Context, task visit.Task) *visit.Visit {
	v, _ := p.send(ctx, task, hostgate.Patience{}) // it fails only if ctx ends
	return v
}

func (p *Pacer) send(ctx context.Context, task visit.Task, patience hostgate.Patience) (*visit.Visit, error) {
	limits := &p.settings().Fetch
	leave, err := p.gate.Enter(ctx, weburl.Host(task.URL), hostgate.Rule{PerHost: limits.PerHost, Delay: limits.Delay, Patience: patience})
	if err != nil {
		return nil, err
	}
	v := p.carryOut(ctx, task)
	leave(answerOf(v))
	return v, nil
}

func answerOf(v *visit.Visit) scheduler.Answer {
	if v == nil {
		return scheduler.Answer{Health: scheduler.Unknown}
	}
	answer := scheduler.Answer{Elapsed: v.Elapsed, Processing: v.RenderTime(), RetryAfter: v.RetryAfter}
	if v.Outcome == visit.HostFailed {
		answer.Health = scheduler.Failing
	}
	// Many sites answer every crawler with 429. A check soon leaves those alone, where a crawl would back off for minutes.
	if v.Status == http.StatusTooManyRequests && v.RetryAfter == 0 {
		answer.RetryAfter = time.Second
	}
	return answer
}
