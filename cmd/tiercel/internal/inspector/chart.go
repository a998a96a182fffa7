package inspector

import (
	"fmt"
	"math"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// percent is a length in a chart. Charts are SVG, since the content security
// policy allows attributes but no inline styles.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

func share[N int | report.Rank](part, whole N) percent {
	if whole == 0 {
		return 0
	}
	return percent(100 * float64(part) / float64(whole))
}

// segment is a part of a stacked bar.
type segment struct {
	Label, Tone, Link string
	Count             int
	Start, Length     percent
}

// stack drops the empty segments, and lays the others end to end.
func stack(segments []segment, whole int) (stacked []segment) {
	before := 0
	for _, s := range segments {
		if s.Count > 0 {
			s.Start, s.Length = share(before, whole), share(s.Count, whole)
			stacked, before = append(stacked, s), before+s.Count
		}
	}
	return stacked
}

// columnChart shows requests over time.
type columnChart struct {
	Columns  []column
	Legend   []segment
	Top      int // of the scale
	Step     report.Duration
	From, To string
}

type column struct {
	X, Width percent
	Time     string
	Total    int
	Segments []segment
}

func progressChart(a report.Activity) columnChart {
	const leastColumns, fill = 12, 0.8
	step := time.Duration(a.Step)
	slots := max(len(a.Periods), leastColumns)
	at := func(period int) string {
		layout := "Jan 2 15:04"
		if step < time.Second {
			layout = "Jan 2 15:04:05.0"
		} else if step < time.Minute {
			layout = "Jan 2 15:04:05"
		}
		return a.Start.Add(time.Duration(period) * step).Format(layout)
	}

	chart := columnChart{Step: a.Step, From: at(0), To: at(slots)}
	var sum report.Period
	for _, p := range a.Periods {
		chart.Top = max(chart.Top, p.Total())
		sum = report.Period{Fetched: sum.Fetched + p.Fetched, Unchanged: sum.Unchanged + p.Unchanged, Changed: sum.Changed + p.Changed, Failed: sum.Failed + p.Failed}
	}
	chart.Top, chart.Legend = roundUp(chart.Top), stack(outcomes(sum), sum.Total())
	for i, p := range a.Periods {
		chart.Columns = append(chart.Columns, column{
			X: share(i, slots), Width: fill * share(1, slots), Time: at(i), Total: p.Total(), Segments: stack(outcomes(p), chart.Top),
		})
	}
	return chart
}

func outcomes(p report.Period) []segment {
	return []segment{
		{Label: "answered", Tone: "accent", Count: p.Fetched},
		{Label: "not modified", Tone: "external", Count: p.Unchanged},
		{Label: "changed", Tone: "near", Count: p.Changed},
		{Label: "failed", Tone: "error", Count: p.Failed},
	}
}

// roundUp returns the nearest number from n up that has one significant digit.
func roundUp(n int) int {
	unit := int(math.Pow10(int(math.Log10(float64(max(n, 1))))))
	return (n + unit - 1) / unit * unit
}
