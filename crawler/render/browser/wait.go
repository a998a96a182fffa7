package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/render/cdp"
)

const (
	// calmTime is how long a page must go without a request or a change to be calm.
	calmTime = 50 * time.Millisecond
	// calmProbes is how many probes in a row must find it so.
	calmProbes = 2
	// The timers that are due within these times are fired early: the first for any page, the second for an empty one.
	timerHorizon, emptyTimerHorizon = 5 * time.Second, 15 * time.Second
	// minGrowth is how much text a page must gain to be making headway. A clock or a counter adds less.
	minGrowth = 200

	pollEvery = 25 * time.Millisecond
)

// probe is what the agent reports of its page.
type probe struct {
	Loaded      bool    // the load event is over
	StillFor    float64 // milliseconds since the document last changed
	TextLength  int
	Matched     bool   // the selector that is waited for
	Destination string // where a script tried to go
}

// snapshot is the page as the agent writes it out.
type snapshot struct {
	HTML        string
	TooLarge    bool
	Busy        bool // it shows a sign that something is loading
	Route       string
	ScriptError string
}

// waiter decides when a page is done.
type waiter struct {
	tab *tab

	calm       int       // probes in a row
	textLength int       // when it last made headway
	nextCheck  time.Time // before which a page that was found unfinished is not written out again
}

func (w *waiter) wait(ctx context.Context) (*Result, error) {
	// A page that never comes to rest is taken as it is, while there is still time to write it out.
	deadline, _ := ctx.Deadline()
	lastCall := deadline.Add(-w.tab.page.Timeout / 10)
	for {
		shot, err := w.step(ctx, time.Now().After(lastCall))
		if _, refused := errors.AsType[*cdp.Error](err); refused { // the page is loading itself again
			w.calm, err = 0, sleep(ctx, pollEvery)
		}
		if err != nil {
			return nil, err
		}
		if shot != nil {
			return &Result{HTML: []byte(shot.HTML), Route: shot.Route, ScriptError: shot.ScriptError}, nil
		}
	}
}

// patience is how long a page that is not calm may make no headway, before it is taken
// to be in a long poll or an animation. It is also the wait for a calm page without content.
func (w *waiter) patience() time.Duration { return w.tab.page.Timeout / 5 }

// step probes the page once, and returns it if it is done.
func (w *waiter) step(ctx context.Context, outOfTime bool) (*snapshot, error) {
	var p probe
	if err := w.tab.call(ctx, "probe", w.tab.page.WaitFor, &p); err != nil {
		return nil, err
	}
	if p.TextLength >= w.textLength+minGrowth {
		w.textLength = p.TextLength
		w.tab.traffic.forgetRepeats()
	}
	network, stillFor := w.tab.traffic.activity(), time.Duration(p.StillFor*float64(time.Millisecond))
	quietFor := min(stillFor, network.quietFor)
	switch {
	case p.Destination != "":
		return nil, redirectError(p.Destination)
	case outOfTime && !p.Matched:
		return nil, fmt.Errorf("nothing matched %q within %v (wait_for, render.timeout)", w.tab.page.WaitFor, w.tab.page.Timeout)
	case outOfTime:
		return w.snapshot(ctx)
	case p.Loaded && !network.pending && quietFor >= calmTime:
		return w.stepCalm(ctx, p, quietFor)
	}
	w.calm = 0
	inLongPoll := stillFor > w.patience() && !network.scriptsPending
	inAnimation := network.quietFor > w.patience() && !network.pending
	if p.Matched && (inLongPoll || inAnimation) {
		if shot, err := w.finished(ctx); shot != nil || err != nil {
			return shot, err
		}
	}
	return nil, sleep(ctx, pollEvery)
}

func (w *waiter) stepCalm(ctx context.Context, p probe, quietFor time.Duration) (*snapshot, error) {
	if fired, err := w.fireTimers(ctx, timerHorizon); fired || err != nil {
		return nil, err
	}
	if w.calm++; w.calm < calmProbes {
		return nil, nil
	}
	if p.Matched {
		if quietFor > w.patience() || w.tab.page.WaitFor != "" {
			return w.snapshot(ctx)
		}
		if shot, err := w.finished(ctx); shot != nil || err != nil {
			return shot, err
		}
	}
	// What it lacks may come from a worker, a database or a late timer.
	if _, err := w.fireTimers(ctx, emptyTimerHorizon); err != nil {
		return nil, err
	}
	return nil, sleep(ctx, pollEvery)
}

// fireTimers fires the page's timers early, until one leads to a request. The
// next could be that request's timeout.
func (w *waiter) fireTimers(ctx context.Context, horizon time.Duration) (firedAny bool, err error) {
	const maxAtOnce = 100
	for range maxAtOnce {
		var fired bool
		if err := w.tab.call(ctx, "fireTimer", horizon.Milliseconds(), &fired); err != nil || !fired {
			return firedAny, err
		}
		if w.calm, firedAny = 0, true; w.tab.traffic.activity().pending {
			break
		}
	}
	return true, nil
}

// finished returns the page if it has its content and is not loading more.
func (w *waiter) finished(ctx context.Context) (*snapshot, error) {
	const recheckAfter = 250 * time.Millisecond
	if time.Now().Before(w.nextCheck) {
		return nil, nil
	}
	shot, err := w.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	// A sign of loading means little on a calm page: it may be a gauge, or wait for a click.
	if progress := w.tab.page.Progress([]byte(shot.HTML)); progress != Lacking && w.calm > 0 || progress == Complete && !shot.Busy {
		return shot, nil
	}
	w.nextCheck = time.Now().Add(recheckAfter)
	return nil, nil
}

func (w *waiter) snapshot(ctx context.Context) (*snapshot, error) {
	var shot snapshot
	if err := w.tab.call(ctx, "snapshot", w.tab.maxHTML, &shot); err != nil {
		return nil, err
	}
	if shot.TooLarge || int64(len(shot.HTML)) > w.tab.maxHTML {
		return nil, fmt.Errorf("the rendered page is over %d bytes (fetch.max_body)", w.tab.maxHTML)
	}
	return &shot, nil
}
