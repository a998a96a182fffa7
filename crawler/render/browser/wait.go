package browser

import (
	"context"
	"fmt"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/sleep"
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
	CutShort    bool
	Route       string
	ScriptError string
}

// waiter decides when a page is done.
type waiter struct {
	tab *tab

	calm       int // probes in a row
	textLength int // when it last made headway
	headwayAt  time.Time
	// lastCall is when a page that never comes to rest is taken as it is, while there is still time to write it out.
	lastCall  time.Time
	nextCheck time.Time // before which a page that was found unfinished is not written out again
}

func (w *waiter) wait(ctx context.Context) (*Result, error) {
	deadline, _ := ctx.Deadline()
	w.lastCall, w.headwayAt = deadline.Add(-w.tab.page.Timeout/10), time.Now()
	for {
		shot, err := w.step(ctx)
		if isRefusal(err) { // the page is loading itself again
			w.calm, err = 0, awaitNextPoll(ctx)
		}
		if err != nil {
			return nil, err
		}
		if shot != nil {
			w.learnFrom(shot)
			return &Result{HTML: []byte(shot.HTML), CutShort: shot.CutShort, Route: shot.Route, ScriptError: shot.ScriptError}, nil
		}
	}
}

// learnFrom spares a site's other pages the wait for requests that did nothing for this one.
func (w *waiter) learnFrom(shot *snapshot) {
	waitedInVain := time.Since(w.headwayAt) > w.patience()
	if waitedInVain && w.tab.page.Progress([]byte(shot.HTML)) == Complete {
		w.tab.traffic.learnLongPolls()
	}
}

// patience is how long a page that is not calm may make no headway, before it is taken to be
// held up by a frame or in an animation. It is also the wait for a calm page without content.
func (w *waiter) patience() time.Duration { return w.tab.page.Timeout / 5 }

// step probes the page once, and returns it if it is done.
func (w *waiter) step(ctx context.Context) (*snapshot, error) {
	var p probe
	if err := w.tab.call(ctx, "probe", w.tab.page.WaitFor, &p); err != nil {
		return nil, err
	}
	if p.TextLength >= w.textLength+minGrowth {
		w.textLength, w.headwayAt = p.TextLength, time.Now()
		w.tab.traffic.forgetRepeats()
	}
	network, stillFor := w.tab.traffic.activity(), time.Duration(p.StillFor*float64(time.Millisecond))
	quietFor, outOfTime := min(stillFor, network.quietFor), time.Now().After(w.lastCall)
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
	isHeldUp := stillFor > w.patience() && !network.contentPending
	inAnimation := network.quietFor > w.patience() && !network.pending
	if p.Matched && (isHeldUp || inAnimation) {
		// With no horizon, only animations of text are taken further.
		if fired, err := w.skipAhead(ctx, "fireTimer", 0); fired || err != nil {
			return nil, err
		}
		if scrolled, err := w.scroll(ctx); scrolled || err != nil {
			return nil, err
		}
		if shot, err := w.finished(ctx); shot != nil || err != nil {
			return shot, err
		}
	}
	return nil, awaitNextPoll(ctx)
}

func (w *waiter) stepCalm(ctx context.Context, p probe, quietFor time.Duration) (*snapshot, error) {
	if fired, err := w.skipAhead(ctx, "fireTimer", timerHorizon); fired || err != nil {
		return nil, err
	}
	if scrolled, err := w.scroll(ctx); scrolled || err != nil {
		return nil, err
	}
	// This comes last, or any page that draws all the time would have no horizon left for what scrolling brings.
	if fired, err := w.skipAhead(ctx, "skipFrames", timerHorizon); fired || err != nil {
		return nil, err
	}
	w.calm++
	if w.calm < calmProbes {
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
	if _, err := w.skipAhead(ctx, "fireTimer", emptyTimerHorizon); err != nil {
		return nil, err
	}
	return nil, awaitNextPoll(ctx)
}

// skipAhead has a function of the agent fire the page's timers early, until one leads
// to a request. The next could be that request's timeout.
func (w *waiter) skipAhead(ctx context.Context, function string, horizon time.Duration) (firedAny bool, err error) {
	const maxAtOnce = 100
	for range maxAtOnce {
		var fired bool
		if err := w.tab.call(ctx, function, horizon.Milliseconds(), &fired); err != nil || !fired {
			return firedAny, err
		}
		w.calm, firedAny = 0, true
		if w.tab.traffic.activity().pending || time.Now().After(w.lastCall) {
			break
		}
	}
	return true, nil
}

// scroll scrolls on until nothing is left, or that leads to a request.
func (w *waiter) scroll(ctx context.Context) (scrolled bool, err error) {
	for time.Now().Before(w.lastCall) {
		var stepped bool
		if err := w.tab.call(ctx, "scrollOn", nil, &stepped); err != nil || !stepped {
			return scrolled, err
		}
		// A list that recycles its rows gains no text.
		w.calm, w.headwayAt, scrolled = 0, time.Now(), true
		w.tab.traffic.forgetRepeats() // rows that come into view again are asked for again
		if w.tab.traffic.activity().contentPending {
			break
		}
	}
	return scrolled, nil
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
	progress := w.tab.page.Progress([]byte(shot.HTML))
	calmWithContent, complete := w.calm > 0 && progress != Lacking, progress == Complete && !shot.Busy
	if calmWithContent || complete {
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

// awaitNextPoll fails if ctx ends first.
func awaitNextPoll(ctx context.Context) error {
	if sleep.For(ctx, pollEvery) {
		return nil
	}
	return context.Cause(ctx)
}
