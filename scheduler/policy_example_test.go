package scheduler_test

import (
	"fmt"
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

func ExamplePolicy() {
	const day = 24 * time.Hour
	policy := scheduler.Policy{
		Realtime:         scheduler.Band{MinInterval: 5 * time.Minute, Interval: 4 * time.Hour},
		Daily:            scheduler.Band{MinInterval: 4 * time.Hour, Interval: day},
		Base:             scheduler.Band{MinInterval: day, Interval: 30 * day},
		RealtimeMaxPages: 100,
	}
	for _, changes := range []bool{true, false} {
		page := scheduler.Page{Rank: 5}
		for range 6 {
			var wait time.Duration
			page.Layer, wait = policy.Plan(page, scheduler.Terms{}, false)
			page.History = policy.Observe(page.History, wait, changes)
		}
		fmt.Printf("changes: %v, layer: %v\n", changes, page.Layer)
	}
	// Output:
	// changes: true, layer: realtime
	// changes: false, layer: base
}
