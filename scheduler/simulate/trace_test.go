package simulate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

const (
	days    = 90
	horizon = days * day
)

// invent returns pages with heavy-tailed ranks, of which a third never change
// and the rest change at random, every three hours to every three months.
func invent(count int) []tracedPage {
	rng, pages := rand.New(rand.NewPCG(1, 2)), make([]tracedPage, count)
	for i := range pages {
		page := tracedPage{URL: fmt.Sprint("https://example.com/", i), PageRank: 0.2 * math.Exp(min(rng.ExpFloat64(), 5)), Changes: []float64{}}
		gap := 3 * time.Hour.Seconds() * math.Pow(720, rng.Float64())
		for at := gap * rng.ExpFloat64(); i%3 != 0 && at < horizon.Seconds(); at += gap * rng.ExpFloat64() {
			page.Changes = append(page.Changes, at)
		}
		pages[i] = page
	}
	return pages
}

func withBudget(budget float64) config.Layers {
	settings := config.Default().Layers
	settings.Budget = budget
	return settings
}

// run simulates pages and returns the result and each page's fetches.
func run(t *testing.T, settings config.Layers, pages []tracedPage) (Result, [][]float64) {
	t.Helper()
	var trace, log bytes.Buffer
	for _, page := range pages {
		if err := json.NewEncoder(&trace).Encode(page); err != nil {
			t.Fatal(err)
		}
	}
	result, err := Trace(t.Context(), settings, &trace, horizon, &log)
	if err != nil {
		t.Fatal(err)
	}
	fetches, lines := make([][]float64, len(pages)), json.NewDecoder(&log)
	for i, page := range pages {
		var line loggedPage
		if err := lines.Decode(&line); err != nil || line.URL != page.URL || line.Fetches[0] != 0 {
			t.Fatalf("log line %d: %+v, %v", i+1, line, err)
		}
		fetches[i] = line.Fetches
	}
	return result, fetches
}

// staleness scores a schedule without the simulator's help.
func staleness(pages []tracedPage, fetches [][]float64) float64 {
	var stale, total float64
	for i, page := range pages {
		times := append(slices.Clone(fetches[i]), horizon.Seconds())
		for j, from := range fetches[i] {
			if k := sort.SearchFloat64s(page.Changes, from); k < len(page.Changes) {
				stale += page.PageRank * max(times[j+1]-page.Changes[k], 0)
			}
		}
		total += page.PageRank * horizon.Seconds()
	}
	return stale / total
}

func TestFresherThanAFixedIntervalAtEqualCost(t *testing.T) {
	pages := invent(300)
	for _, perPage := range []float64{0.25, 1} {
		settings := withBudget(perPage * float64(len(pages)))
		result, fetches := run(t, settings, pages)

		var fixed []float64
		for at := range int(perPage*days) + 1 {
			fixed = append(fixed, float64(at)*horizon.Seconds()/math.Floor(perPage*days+1))
		}
		ours, theirs := staleness(pages, fetches), staleness(pages, slices.Repeat([][]float64{fixed}, len(pages)))
		used := float64(len(slices.Concat(fetches...))-len(pages)) / days
		t.Logf("%v a page a day: %.2f of the staleness for %.2f of the budget", perPage, ours/theirs, used/settings.Budget)
		if ours > 0.65*theirs || math.Abs(used/settings.Budget-1) > 0.05 {
			t.Error("want at most 0.65 of the staleness, and the budget met within 5%")
		}
		if math.Abs(result.Total.Freshness-(1-ours)) > 1e-9 || math.Abs(result.Total.RequestsPerDay-used) > 1e-6 || result.Total.Pages != len(pages) {
			t.Errorf("result %+v, but the log shows freshness %v for %v requests a day", result.Total, 1-ours, used)
		}
	}
}

func TestIntervalsAndPinsOutrankTheBudget(t *testing.T) {
	settings := withBudget(1)
	settings.Pins = []config.Pin{{Match: regexp.MustCompile("/0$"), Layer: scheduler.Realtime}}
	result, fetches := run(t, settings, invent(31))
	for i, times := range fetches {
		band := settings.Base
		if i == 0 {
			band = settings.Realtime
		}
		for j, next := range append(times[1:], horizon.Seconds()) {
			if wait := next - times[j]; wait > band.Interval.Seconds() {
				t.Fatalf("page %d waited %v s", i, wait)
			}
		}
	}
	if least := result.LeastRequestsPerDay; !result.OverBudget || least < 7 || least > 7.3 || result.Layers[0].Pages != 1 {
		t.Errorf("%+v, want over budget with 6+1 requests a day and a page in realtime", result)
	}
}

func TestRealtimeStaysWithinItsLimit(t *testing.T) {
	settings := withBudget(0)
	settings.RealtimeMaxPages = 2
	var hourly []float64
	for hour := range days * 24 {
		hourly = append(hourly, float64(hour*3600))
	}
	busy := invent(6)
	for i := range busy {
		busy[i].Changes = hourly
	}
	if result, _ := run(t, settings, busy); result.Layers[0].Pages != 2 {
		t.Errorf("%+v, want 2 pages", result.Layers[0])
	}
}

func TestSamePastGivesSameFetches(t *testing.T) {
	const moment = 40.5 * 86400
	later := func(at float64) bool { return at > moment }
	settings, whole, cut := withBudget(200), invent(100), invent(100)
	settings.RealtimeMaxPages = 3
	for i := range cut {
		cut[i].Changes = slices.DeleteFunc(cut[i].Changes, later)
	}
	_, a := run(t, settings, whole)
	_, b := run(t, settings, cut)
	if slices.EqualFunc(a, b, slices.Equal) {
		t.Error("changes make no difference")
	}
	for i := range a {
		if !slices.Equal(slices.DeleteFunc(a[i], later), slices.DeleteFunc(b[i], later)) {
			t.Fatalf("the fetches of page %d depend on the future", i)
		}
	}
}

func TestTracesAsPeopleSaveThem(t *testing.T) {
	const plain = `{"url":"a","pagerank":1,"changes":[5,90000]}` + "\n" + `{"url":"b","pagerank":1,"changes":[]}` + "\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	logOf := func(trace string) string {
		var log strings.Builder
		if _, err := Trace(t.Context(), withBudget(0), strings.NewReader(trace), horizon, &log); err != nil {
			t.Errorf("%q: %v", trace, err)
		}
		return log.String()
	}
	for _, trace := range []string{
		wide,
		"\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n \r\n"),
		strings.TrimSpace(plain),
		strings.Replace(plain, "5,90000", "9e4, 5", 1),
		strings.ReplaceAll(plain, `"pagerank":1`, `"note":"`+strings.Repeat("long", 50000)+`"`),
	} {
		if logOf(trace) != logOf(plain) {
			t.Errorf("%.80q gives another log", trace)
		}
	}
}

func TestBadTracesAreExplained(t *testing.T) {
	const good = `{"url":"a","changes":[]}` + "\n\n"
	for trace, want := range map[string]string{
		"\n":                                    "no pages",
		good + good:                             "line 3: repeats the url of line 1",
		good + "url,pagerank":                   "line 3: invalid character",
		good + "[1]":                            "line 3: a JSON array",
		good + `{"changes":[]}`:                 `line 3: "url" is missing`,
		good + `{"url":"b","edits":[1]}`:        `line 3: "changes" is missing`,
		good + `{"url":"b","changes":["noon"]}`: `line 3: "changes" holds a JSON string`,
		good + `{"url":"b","changes":[3,-1]}`:   "not -1",
		good + `{"url":"b","pagerank":-2}`:      `line 3: "pagerank" must be`,
	} {
		var log bytes.Buffer
		_, err := Trace(t.Context(), withBudget(0), strings.NewReader(trace), horizon, &log)
		if err == nil || !strings.Contains(err.Error(), want) || log.Len() > 0 {
			t.Errorf("%q: error %v and %d bytes of log, want %q", trace, err, log.Len(), want)
		}
	}
}

func TestRunsThatCannotFinish(t *testing.T) {
	const trace = `{"url":"a","changes":[]}`
	frantic := withBudget(0)
	frantic.Base = scheduler.Band{MinInterval: time.Millisecond, Interval: time.Millisecond}
	if _, err := Trace(t.Context(), frantic, strings.NewReader(trace), horizon, nil); err == nil || !strings.Contains(err.Error(), "million fetches") {
		t.Errorf("a fetch every millisecond: %v", err)
	}
	for _, span := range []time.Duration{0, -day, math.MaxInt64} {
		if _, err := Trace(t.Context(), withBudget(0), strings.NewReader(trace), span, nil); err == nil {
			t.Errorf("a horizon of %v was accepted", span)
		}
	}

	closed, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	closed.Close()
	if _, err := Trace(t.Context(), withBudget(0), strings.NewReader(trace), horizon, closed); !errors.Is(err, os.ErrClosed) {
		t.Errorf("logging to a closed file: %v", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Trace(ctx, withBudget(0), strings.NewReader(trace), horizon, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}
