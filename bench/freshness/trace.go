package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
)

// All times are in seconds from the start of a trace.
const (
	minute = 60.0
	hour   = 60 * minute
	day    = 24 * hour
)

// trace is when some pages changed.
type trace struct {
	pages []page
	end   float64
}

// page has the form of a line of `tiercel simulate --trace`.
type page struct {
	URL     string    `json:"url"`
	Rank    float64   `json:"pagerank"`
	Changes []float64 `json:"changes"` // ascending

	// jitter scales a baseline's first wait, so that the pages are not all fetched in step.
	jitter float64
}

// nextChange returns the time of the first change after a time, or infinity.
func (p page) nextChange(after float64) float64 {
	i, _ := slices.BinarySearch(p.Changes, math.Nextafter(after, math.Inf(1)))
	if i < len(p.Changes) {
		return p.Changes[i]
	}
	return math.Inf(1)
}

// newTrace gives each list of changes a page. The ranks are heavy-tailed, as
// PageRank is, have a mean of 1, and say nothing of how often a page changes.
func newTrace(changes [][]float64, days float64, random *rand.Rand) trace {
	const paretoShape, maxRank = 1.1, 300
	t, sum := trace{end: days * day}, 0.0
	for i, times := range changes {
		p := page{
			URL:     fmt.Sprint("https://example.com/", i),
			Rank:    min(math.Exp(random.ExpFloat64()/paretoShape), maxRank),
			Changes: append([]float64{}, times...), // never null in JSON
			jitter:  0.5 + random.Float64(),
		}
		slices.Sort(p.Changes)
		t.pages, sum = append(t.pages, p), sum+p.Rank
	}
	for i := range t.pages {
		t.pages[i].Rank *= float64(len(t.pages)) / sum
	}
	return t
}

func (t trace) withEqualRanks() trace {
	t.pages = slices.Clone(t.pages)
	for i := range t.pages {
		t.pages[i].Rank = 1
	}
	return t
}

// invent returns pages that change at random moments, each at its own pace. A tenth get a new pace halfway.
func invent(seed uint64, pages int, days float64) trace {
	random, half := rand.New(rand.NewPCG(seed, 0)), days*day/2
	changes := make([][]float64, pages)
	for i := range changes {
		gap := inventGap(random)
		for _, from := range []float64{0, half} {
			if from == half && random.Float64() < 0.1 {
				gap = inventGap(random)
			}
			for at := from + gap*random.ExpFloat64(); at < from+half; at += gap * random.ExpFloat64() {
				changes[i] = append(changes[i], math.Round(at))
			}
		}
	}
	return newTrace(changes, days, random)
}

// inventGap returns a page's mean time between changes: infinite for two in five, and else log-uniform.
func inventGap(random *rand.Rand) float64 {
	const shortest, longest = 2 * hour, 100 * day
	if random.Float64() < 0.4 {
		return math.Inf(1)
	}
	return shortest * math.Pow(longest/shortest, random.Float64())
}

// readChanges returns the recorded changes in a file, with invented ranks.
func readChanges(path string, seed uint64) (trace, error) {
	const form = `want {"days": 365, "changes": [[seconds...], ...]}, with a list for each page`
	content, err := os.ReadFile(path)
	if err != nil {
		return trace{}, err
	}
	var file struct {
		Days    float64
		Changes [][]float64
	}
	if err := json.Unmarshal(content, &file); err != nil {
		return trace{}, fmt.Errorf("%s: %w; %s", path, err, form)
	}
	changed := false
	for _, at := range slices.Concat(file.Changes...) {
		if at < 0 || at > file.Days*day {
			return trace{}, fmt.Errorf("%s: a change at %.0f s is outside the %g days; %s", path, at, file.Days, form)
		}
		changed = changed || at > 0
	}
	if !changed {
		return trace{}, fmt.Errorf("%s: no page changes; %s", path, form)
	}
	return newTrace(file.Changes, file.Days, rand.New(rand.NewPCG(seed, 0))), nil
}
