package hostgate

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

// startsOf lines up requests that each take a second, and returns when each began, in seconds.
func startsOf(t *testing.T, g *Gate, rule Rule, answers ...scheduler.Answer) []float64 {
	t.Helper()
	begin, starts := time.Now(), make([]float64, len(answers))
	var requests sync.WaitGroup
	for i, answer := range answers {
		requests.Go(func() {
			leave, err := g.Enter(t.Context(), "a.test", rule)
			if errors.Is(err, ErrLeftAlone) {
				starts[i] = -1
				return
			}
			starts[i] = time.Since(begin).Seconds()
			time.Sleep(time.Second)
			answer.Elapsed = time.Second
			leave(answer)
		})
		synctest.Wait()
	}
	requests.Wait()
	return starts
}

func TestWhenRequestsStart(t *testing.T) {
	var (
		fine    = scheduler.Answer{}
		failed  = scheduler.Answer{Health: scheduler.Failing}
		busy    = scheduler.Answer{Health: scheduler.Failing, RetryAfter: 10 * time.Second}
		patient = Rule{PerHost: 1, Patience: Patience{Failures: 2, Pause: time.Minute}}
		hurried = Rule{PerHost: 1, Patience: Patience{Failures: 2, Pause: time.Second}}
	)
	type answers = []scheduler.Answer
	for name, test := range map[string]struct {
		rule    Rule
		answers answers
		want    []float64
	}{
		"two at a time":      {Rule{PerHost: 2}, answers{fine, fine, fine}, []float64{0, 0, 1}},
		"with a delay":       {Rule{PerHost: 2, Delay: 250 * time.Millisecond}, answers{fine, fine, fine, fine}, []float64{0, 0.25, 1, 1.25}},
		"after a pause":      {patient, answers{busy, fine}, []float64{0, 11}},
		"not after too long": {hurried, answers{busy, fine}, []float64{0, -1}},
		"not after failures": {patient, answers{failed, fine, failed, failed, fine}, []float64{0, 1, 2, 3, -1}},
		"heedless":           {Rule{PerHost: 1}, answers{busy, failed, fine}, []float64{0, 1, 2}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var g Gate
			if got := startsOf(t, &g, test.rule, test.answers...); !slices.Equal(got, test.want) || len(g.hosts) > 0 {
				t.Errorf("%s: got %v, want %v; %d hosts are still held", name, got, test.want, len(g.hosts))
			}
		})
	}
}

func TestAGateThatRemembers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, rule := Gate{Remembers: true}, Rule{PerHost: 1, Patience: Patience{Failures: 1, Pause: time.Minute}}
		startsOf(t, &g, rule, scheduler.Answer{Health: scheduler.Failing})
		g.SetCrawlDelay("a.test", 5*time.Second)
		leftAlone := startsOf(t, &g, rule, scheduler.Answer{})
		g.ForgetFailures()
		if delayed := startsOf(t, &g, rule, scheduler.Answer{}); leftAlone[0] != -1 || delayed[0] != 4 {
			t.Errorf("got %v and %v", leftAlone, delayed)
		}
	})
}

func TestARequestThatGivesUpLeavesTheLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g Gate
		release, _ := g.Hold(t.Context(), "a.test", 1)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := g.Hold(ctx, "a.test", 1); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		release()
		if len(g.hosts) > 0 {
			t.Error("an idle host is still held")
		}
	})
}
