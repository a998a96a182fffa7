package report

import (
	"context"
	"math"
	"time"

	"github.com/tiercel-crawler/tiercel/storage"
)

// Waits is how long the pages wait between two fetches, and which are fetched next.
type Waits struct {
	// Pages counts those of each layer, by its name and their WaitStep.
	Pages map[string]map[WaitStep]int
	Next  []PlannedFetch
}

// PlannedFetch is a row of the view schedule.
type PlannedFetch struct {
	URL, Layer, Why string
	At              Time
}

// WaitStep is a range of waits on a logarithmic scale. Step 0 starts at one second.
type WaitStep int

const stepsPerDoubling = 3

// WaitPosition returns where a wait is on the scale of steps.
func WaitPosition(wait time.Duration) float64 {
	return stepsPerDoubling * math.Log2(max(wait, time.Millisecond).Seconds())
}

// Start is the wait above which the step begins. It ends at the next step's Start.
func (s WaitStep) Start() Duration {
	return Duration(math.Exp2(float64(s)/stepsPerDoubling) * float64(time.Second))
}

// ReadWaits costs two passes over the pages.
func ReadWaits(ctx context.Context, db *storage.DB) (Waits, error) {
	r, next := newReader(ctx, db), Window{Limit: 5}
	waits := Waits{Pages: map[string]map[WaitStep]int{}}
	var (
		layer   string
		seconds float64
	)
	r.each(`SELECT layer, wait_seconds FROM schedule WHERE wait_seconds IS NOT NULL`, nil, []any{&layer, &seconds}, func() {
		if waits.Pages[layer] == nil {
			waits.Pages[layer] = map[WaitStep]int{}
		}
		position := WaitPosition(time.Duration(seconds * float64(time.Second)))
		waits.Pages[layer][WaitStep(math.Floor(position))]++
	})
	waits.Next = list(r, func(p *PlannedFetch) []any { return []any{&p.URL, &p.Layer, &p.Why, &p.At} },
		`SELECT url, layer, ifnull(why, ''), 1000 * unixepoch(next_fetch) FROM schedule ORDER BY next_fetch, url`+next.sql())
	return waits, r.err
}
