package main

import (
	"fmt"
	"math"
)

// baseline is a recrawl rule with its crawler's default settings.
type baseline struct {
	name  string
	first float64 // interval
	// next takes a page's interval and the time since a fetch last found it
	// changed, which is 0 if this one did. It returns the new interval and the wait.
	next func(interval, unchangedFor float64) (float64, float64)
}

func baselines() []baseline {
	return []baseline{
		{"Fixed interval", day, fixedInterval},
		{"Nutch", 30 * day, nutch},
		{"StormCrawler", day, stormCrawler},
	}
}

func fixedInterval(interval, _ float64) (next, wait float64) { return interval, interval }

// nutch is the rule of Apache Nutch's AdaptiveFetchSchedule, within db.fetch.interval.max.
func nutch(interval, unchangedFor float64) (next, wait float64) {
	const increase, decrease, syncRate, shortest, longest = 0.4, 0.2, 0.3, minute, 90 * day
	next = interval * (1 + increase)
	if unchangedFor == 0 {
		next = interval * (1 - decrease)
	}
	unchangedFor = min(unchangedFor, longest)
	next = min(max(next, unchangedFor, shortest), longest)
	return next, next - syncRate*unchangedFor
}

// stormCrawler is the rule of Apache StormCrawler's AdaptiveScheduler.
func stormCrawler(interval, unchangedFor float64) (next, wait float64) {
	const increase, decrease, shortest, longest = 0.5, 0.5, hour, 14 * day
	next = min(interval*(1+increase), longest)
	if unchangedFor == 0 {
		next = interval - decrease*(interval-shortest)
	}
	return next, next
}

// schedule runs the rule with all its times multiplied by scale.
func (b baseline) schedule(t trace, scale float64) schedule {
	s := make(schedule, len(t.pages))
	for i, p := range t.pages {
		s[i] = []float64{0}
		interval, wait, fetched, changed := b.first, b.first*p.jitter, 0.0, 0.0
		for now := wait * scale; now < t.end; now += wait * scale {
			if p.nextChange(fetched) <= now {
				changed = now
			}
			interval, wait = b.next(interval, (now-changed)/scale)
			s[i], fetched = append(s[i], now), now
		}
	}
	return s
}

// tolerance is the share by which a baseline's number of refetches may differ from Tiercel's.
const tolerance = 0.005

// scaledTo finds, by bisection, the scale at which the rule makes a number of refetches.
func (b baseline) scaledTo(t trace, refetches int) (schedule, error) {
	const maxTries = 60
	tooFast, tooSlow, scale := 0.0, math.Inf(1), 1.0
	for range maxTries {
		s := b.schedule(t, scale)
		ratio := float64(s.refetches()) / float64(refetches)
		switch {
		case math.Abs(ratio-1) <= tolerance:
			return s, nil
		case ratio > 1:
			tooFast = scale
		default:
			tooSlow = scale
		}
		scale = min((tooFast+tooSlow)/2, 2*scale)
	}
	return nil, fmt.Errorf("%s cannot be scaled to %d refetches; give more pages or days", b.name, refetches)
}
