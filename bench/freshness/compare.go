package main

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/scheduler/simulate"
)

// schedule holds the times of the fetches of each page of a trace. The first is at 0.
type schedule [][]float64

func (s schedule) refetches() (n int) {
	for _, fetches := range s {
		n += len(fetches) - 1
	}
	return n
}

// staleness returns the share of the time that a stored page is out of date, weighted by rank.
func (s schedule) staleness(t trace) float64 {
	var stale, total float64
	for i, p := range t.pages {
		until := t.end
		for _, fetched := range slices.Backward(s[i]) {
			stale += p.Rank * max(0, until-p.nextChange(fetched))
			until = fetched
		}
		total += p.Rank * t.end
	}
	return stale / total
}

// comparison is the staleness that each policy leaves for the same refetches.
type comparison struct {
	refetches float64 // a day for a page
	tiercel   float64
	baselines []float64
}

func compare(ctx context.Context, t trace, budget float64) (comparison, error) {
	ours, err := tiercelSchedule(ctx, t, budget)
	if err != nil {
		return comparison{}, err
	}
	c := comparison{refetches: float64(ours.refetches()) / float64(len(t.pages)) / (t.end / day), tiercel: ours.staleness(t)}
	for _, b := range baselines() {
		theirs, err := b.scaledTo(t, ours.refetches())
		if err != nil {
			return comparison{}, err
		}
		c.baselines = append(c.baselines, theirs.staleness(t))
	}
	return c, nil
}

// tiercelSchedule does what `tiercel simulate --trace --log` does, with the default layers and a budget for each page.
func tiercelSchedule(ctx context.Context, t trace, budget float64) (schedule, error) {
	var input, log bytes.Buffer
	for _, p := range t.pages {
		if err := json.NewEncoder(&input).Encode(p); err != nil {
			return nil, err
		}
	}
	settings := config.Default().Layers
	settings.Budget = math.Ceil(budget * float64(len(t.pages)))
	if _, err := simulate.Trace(ctx, settings, &input, time.Duration(t.end)*time.Second, &log); err != nil {
		return nil, err
	}
	var s schedule
	for lines := json.NewDecoder(&log); lines.More(); {
		var line struct{ Fetches []float64 }
		if err := lines.Decode(&line); err != nil {
			return nil, err
		}
		s = append(s, line.Fetches)
	}
	return s, nil
}
