package report

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage"
)

func statusOf(t *testing.T, db *storage.DB) *Status {
	t.Helper()
	status, err := ReadStatus(t.Context(), db)
	expect.NoError(t, err)
	return status
}

func (shared sample) testStatusCountsTheCrawl(t *testing.T) {
	c := shared.crawl
	s := statusOf(t, c.DB)
	expect.Equal(t, "states", s.Pages, map[urlstate.State]int{
		urlstate.Queued: 0, urlstate.OK: 14, urlstate.Redirect: 3, urlstate.Error: 1, urlstate.Blocked: 1, urlstate.Skipped: 1, urlstate.External: 1,
	})
	expect.Equal(t, "content", s.Content, Content{Documents: 10, Classes: 11, Shared: 2, ExactCopies: 1, NearCopies: 1})
	var reasons []string
	for _, r := range s.Reasons {
		reasons = append(reasons, fmt.Sprint(r.State, " ", r.Pages, " ", c.Local(r.Example)))
	}
	expect.Equal(t, "reasons", reasons, []string{"error 1 /gone", "blocked 1 /private", "skipped 1 /photo"})
	if s.Running || s.RanksStale || s.RankedAt.IsZero() || s.LastFetch.IsZero() || len(s.LateHosts) > 0 {
		t.Errorf("a crawl that has just ended has the status %+v", s)
	}
	text, err := json.Marshal(s)
	expect.NoError(t, err)
	contains(t, string(text), `"ok":14`, `"layer":"realtime","interval_seconds":14400`, `"workers":[]`, `"late_hosts":[]`)
}

func (shared sample) testActivityLeavesOutProbes(t *testing.T) {
	c := shared.crawl
	activity, err := ReadActivity(t.Context(), c.DB)
	expect.NoError(t, err)
	var total, changed, failed int
	for _, p := range activity.Periods {
		total, changed, failed = total+p.Total(), changed+p.Changed, failed+p.Failed
	}
	expect.Equal(t, "requests", total, newReader(t.Context(), c.DB).count(`SELECT count(*) FROM fetches`))
	expect.Equal(t, "changed", changed, 1)
	expect.Equal(t, "failed", failed, len(c.Hits("/gone")))
}

func TestStatusOfACrawlThatStoppedEarly(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t, "scope.sitemaps=false")
	c.Set("/", testweb.Article("home", "/a", "/b"))
	c.Run(crawler.Options{MaxPages: 1})
	s := statusOf(t, c.DB)
	expect.Equal(t, "queued", []int{s.Queued, s.Pages[urlstate.Queued], s.Known()}, []int{2, 2, 3})
}

// pinned returns a crawl of one page in realtime (4 hours) and two in daily.
func pinned(t *testing.T) *reporttest.Crawl {
	t.Helper()
	c := reporttest.New(t, "scope.sitemaps=false", "layers.pins=[{match: /live, layer: realtime}, {match: ., layer: daily}]")
	c.Set("/", testweb.Article("home", "/live", "/other"))
	c.Set("/live", testweb.Article("live"))
	c.Set("/other", testweb.Article("other"))
	c.Run(crawler.Options{})
	return c
}

func TestLatenessIsCountedForEachLayerAndHost(t *testing.T) {
	t.Parallel()
	c := pinned(t)
	for _, test := range []struct {
		after time.Duration
		want  []string
	}{
		{time.Hour, []string{"realtime: 0 of 1, by 0s", "daily: 0 of 2, by 0s", "base: 0 of 0, by 0s"}},
		{7 * time.Hour, []string{"realtime: 1 of 1, by 3h0m0s", "daily: 0 of 2, by 0s", "base: 0 of 0, by 0s", "127.0.0.1: 1, stopped"}},
		{30 * time.Hour, []string{"realtime: 1 of 1, by 26h0m0s", "daily: 2 of 2, by 6h0m0s", "base: 0 of 0, by 0s", "127.0.0.1: 3, stopped"}},
	} {
		later(t, c, test.after, func(t *testing.T, db *storage.DB) {
			t.Helper()
			var got []string
			s := statusOf(t, db)
			for _, l := range s.Layers {
				got = append(got, fmt.Sprintf("%s: %d of %d, by %s", l.Layer, l.Late, l.Pages, time.Duration(l.Worst).Round(time.Hour)))
			}
			for _, h := range s.LateHosts {
				got = append(got, fmt.Sprintf("%s: %d, %s", h.Host, h.Late, h.Cause))
			}
			expect.Equal(t, fmt.Sprint("late after ", test.after), got, test.want)
		})
	}
}

func TestStatusNamesTheCauseOfLateness(t *testing.T) {
	t.Parallel()
	c := pinned(t)
	for _, test := range []struct{ delay, cause, why string }{
		{"0s", "behind", "the crawl is behind"},
		{"2h", "politeness", "2h between two requests"},
		{"6h", "politeness", "the intervals need 8 requests a day, and politeness (6h between two) allows 4"},
	} {
		c.Setup.Set = append(c.Setup.Set, "fetch.delay="+test.delay)
		release := c.Hold()
		later(t, c, 7*time.Hour, func(t *testing.T, db *storage.DB) {
			t.Helper()
			s := statusOf(t, db)
			if len(s.LateHosts) != 1 {
				t.Fatalf("the late hosts are %+v, want one", s.LateHosts)
			}
			expect.Equal(t, "cause", s.LateHosts[0].Cause, test.cause)
			contains(t, s.LateHosts[0].Why, test.why)
			expect.Equal(t, "overloaded", len(s.Overloaded) == 1, test.delay == "6h")
		})
		release()
	}
}

func TestStatusWarnsOfABudgetBelowTheIntervals(t *testing.T) {
	t.Parallel()
	c := pinned(t)
	for budget, over := range map[int]bool{0: false, 7: true, 8: false} {
		c.Setup.Set = append(c.Setup.Set, fmt.Sprint("layers.budget=", budget))
		c.Hold()() // which stores the settings
		s := statusOf(t, c.DB)
		expect.Equal(t, "requests a day", s.Least, 6+1+1)
		expect.Equal(t, fmt.Sprint("over a budget of ", budget), s.OverBudget, over)
	}
}

func TestStatusNamesAPausedHost(t *testing.T) {
	t.Parallel()
	c := pinned(t)
	c.Set("/live", testweb.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3000"}}})
	c.Run(crawler.Options{Refresh: true})
	s := statusOf(t, c.DB)
	if len(s.Paused) != 1 || s.Paused[0].Host != "127.0.0.1" || s.Paused[0].Until.Sub(s.At).Round(10*time.Minute) != 50*time.Minute {
		t.Errorf("the paused hosts are %+v, want 127.0.0.1 for 50 minutes", s.Paused)
	}
}

func TestStatusNamesASiteOutOfReach(t *testing.T) {
	t.Parallel()
	c := pinned(t)
	other := testweb.NewSite(t)
	other.Set("/robots.txt", testweb.Reply{Status: http.StatusServiceUnavailable})
	_, err := crawler.Crawl(t.Context(), crawler.Options{Setup: c.Setup, Seeds: []string{other.URL("/")}})
	expect.NoError(t, err)
	s := statusOf(t, c.DB)
	if len(s.Unreachable) != 1 || s.Unreachable[0].Origin != other.URL("") {
		t.Fatalf("the unreachable sites are %+v, want %s", s.Unreachable, other.URL(""))
	}
	contains(t, s.Unreachable[0].Problem, "robots.txt", "503")
}

func TestWorkersAreActiveOnlyWhileACrawlRuns(t *testing.T) {
	t.Parallel()
	c := pinned(t)
	workers := func() (all []string) {
		for _, w := range statusOf(t, c.DB).Workers {
			all = append(all, fmt.Sprintf("%s %s %d %s", w.Name, w.State, w.Visits, w.Reason))
		}
		return all
	}
	release := c.Hold(
		storage.Worker{Name: "a", State: storage.WorkerRefused, Reason: "too old", Seen: time.Now()},
		storage.Worker{Name: "b", State: storage.WorkerActive, Visits: 7, Seen: time.Now()},
	)
	expect.Equal(t, "workers", workers(), []string{"b active 7 ", "a refused 0 too old"})
	release()
	expect.Equal(t, "workers after the crawl", workers(), []string{"b gone 7 the crawl ended", "a gone 0 too old"})
}
