package linkcheck

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// check runs a Checker whose tasks get answers from a function, and returns the verdicts by URL.
func check(t *testing.T, answer func(visit.Task) visit.Visit, urls ...string) map[string]visit.Verdict {
	t.Helper()
	settings := config.Default()
	settings.Audit.External, settings.Fetch.PerHost = true, 1
	settings.Fetch.Sites = []config.Site{{Host: "own.test", BearerEnv: "TOKEN"}}
	send := func(_ context.Context, task visit.Task) *visit.Visit { return new(answer(task)) }
	checker := Checker{
		Settings: settings, Pacer: NewPacer(send, func() *config.Config { return settings }), Sites: map[string]bool{"own.test": false},
		Robots: func(context.Context, visit.Task, Send) *Rules {
			return &Rules{Refusal: func(string) *visit.Visit { return nil }, CrawlDelay: time.Second}
		},
	}
	var mu sync.Mutex
	verdicts := map[string]visit.Verdict{}
	err := checker.Run(t.Context(), urls, func(result visit.CheckResult) error {
		mu.Lock()
		defer mu.Unlock()
		verdicts[result.URL] = result.Verdict
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

func TestVerdicts(t *testing.T) {
	works, gone := visit.Visit{Outcome: visit.Declined, Status: 200}, visit.Visit{Outcome: visit.Gone, Status: 404}
	refused := visit.Visit{Outcome: visit.Failed, Status: 403}
	to := func(url string) visit.Visit {
		return visit.Visit{Outcome: visit.Redirected, Status: 302, Location: url}
	}
	for _, test := range []struct {
		url       string
		head, get visit.Visit
		want      visit.Verdict
	}{
		{"https://other.test/no-head", gone, works, visit.Works},
		{"https://other.test/gone", gone, gone, visit.Broken},
		{"https://other.test/refused", refused, refused, visit.Unknown},
		{"https://own.test/refused", refused, refused, visit.Broken},
		{"https://other.test/loop", to("https://other.test/loop"), works, visit.Unknown},
		{"https://other.test/logout", works, works, visit.Works},
		{"https://own.test/logout", works, works, visit.Unknown},
		{"https://other.test/trick", to("https://own.test/logout"), works, visit.Unknown},
	} {
		synctest.Test(t, func(t *testing.T) {
			got := check(t, func(task visit.Task) visit.Visit {
				if task.URL == "https://own.test/logout" {
					t.Error("the check signs the crawl out")
				}
				if task.Want == visit.WantHead {
					return test.head
				}
				return test.get
			}, test.url)
			if got[test.url] != test.want {
				t.Errorf("%s: got %s, want %s", test.url, got[test.url], test.want)
			}
		})
	}
}

func TestAFailingHostIsAskedAtItsPaceAndThenLeftAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			urls   []string
			starts []time.Time
		)
		for i := range 20 {
			urls = append(urls, fmt.Sprint("https://down.test/", i))
		}
		verdicts := check(t, func(visit.Task) visit.Visit {
			starts = append(starts, time.Now())
			return visit.Visit{Outcome: visit.HostFailed}
		}, urls...)
		if len(starts) != maxFailures || len(verdicts) != len(urls) {
			t.Errorf("%d requests for %d verdicts", len(starts), len(verdicts))
		}
		for pair := range slices.Chunk(starts, 2) {
			if gap := pair[1].Sub(pair[0]); gap < time.Second {
				t.Errorf("%v between two requests", gap)
			}
		}
	})
}
