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

func ExampleQueue() {
	backlog := map[int64][]scheduler.Entry{1: {{Page: 10}, {Page: 11}}, 2: {{Page: 20}}}
	queue := scheduler.NewQueue(func(host int64, _ scheduler.Lane, limit int) ([]scheduler.Entry, error) {
		return backlog[host][:min(limit, len(backlog[host]))], nil
	}, time.Time{})
	queue.SetPoliteness(1, time.Second)
	queue.Update(scheduler.Agenda{Host: 1, Backlog: true})
	queue.Update(scheduler.Agenda{Host: 2, Backlog: true})

	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for now, hasWork := start, true; hasWork; {
		turn, ok, _ := queue.Next(now) // it fails only if the function above does
		if !ok {
			now, hasWork = queue.Wake()
			continue
		}
		queue.Start(scheduler.Request{Host: turn.Host}, now)
		fmt.Println("page", turn.Page, "after", now.Sub(start))
		queue.Finish(scheduler.Answer{Host: turn.Host}, now)
		backlog[turn.Host] = backlog[turn.Host][1:]
		queue.Release(turn)
	}
	// Unordered output:
	// page 10 after 0s
	// page 20 after 0s
	// page 11 after 1s
}
