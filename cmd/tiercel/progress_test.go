package main

import (
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler"
)

func TestProgressSaysHowLongIsLeft(t *testing.T) {
	start := crawler.Progress{}
	for want, p := range map[string]crawler.Progress{
		"about 10s left, waiting for a.test": {Elapsed: time.Second, Fetched: 10, Queued: 60, DueDaily: 40, SlowestHost: "a.test", SlowestNeeds: time.Second},
		"about 5m left, waiting for a.test":  {Elapsed: time.Second, Fetched: 10, Queued: 10, SlowestHost: "a.test", SlowestNeeds: 5 * time.Minute},
		"0 base | waiting for a.test":        {Elapsed: time.Second, Queued: 10, SlowestHost: "a.test"},
		"0 base":                             {Elapsed: time.Second, Fetched: 10},
	} {
		if got := progressLines(start, p)[0]; !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}
