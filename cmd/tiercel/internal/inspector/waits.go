package inspector

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// waitChart shows how long the pages of each layer wait between two fetches, on one logarithmic axis.
type waitChart struct {
	Lanes []lane
	Ticks []tick
	Next  []report.PlannedFetch
}

// lane is a layer's row in the chart. Each has its own vertical scale, as one layer may hold nearly all pages.
type lane struct {
	report.LayerLoad
	Purpose    string
	IntervalAt percent
	Columns    []waitColumn
}

type waitColumn struct {
	X, Y, Width, Height percent
	From, To            report.Duration
	Pages               int
}

type tick struct {
	X    percent
	Wait report.Duration
}

// waitAxis spans a range of report.WaitPosition.
type waitAxis struct{ low, high float64 }

func (a waitAxis) at(position float64) percent {
	return percent(100 * (position - a.low) / (a.high - a.low))
}

func drawWaits(layers []report.LayerLoad, waits report.Waits) waitChart {
	axis := axisFor(layers, waits)
	chart := waitChart{Ticks: axis.ticks(), Next: waits.Next}
	for _, layer := range layers {
		interval := report.WaitPosition(time.Duration(layer.Interval))
		chart.Lanes = append(chart.Lanes, lane{
			LayerLoad: layer, Purpose: purposeOf(layer.Layer), IntervalAt: axis.at(interval),
			Columns: axis.columns(waits.Pages[layer.Layer.String()], interval),
		})
	}
	return chart
}

func purposeOf(layer scheduler.Layer) string {
	switch layer.String() {
	case "realtime":
		return "For pages that change all the time."
	case "daily":
		return "For pages that change often or rank high."
	}
	return "For quiet pages, copies and errors."
}

// axisFor holds every wait and every layer's interval.
func axisFor(layers []report.LayerLoad, waits report.Waits) waitAxis {
	const marginBefore, marginAfter = 4, 2
	var positions []float64
	for _, layer := range layers {
		positions = append(positions, report.WaitPosition(time.Duration(layer.Interval)))
		for step := range waits.Pages[layer.Layer.String()] {
			positions = append(positions, float64(step))
		}
	}
	return waitAxis{slices.Min(positions) - marginBefore, slices.Max(positions) + marginAfter}
}

// columns cuts the step that holds the layer's interval at that interval, since none of its pages waits longer.
func (a waitAxis) columns(pages map[report.WaitStep]int, interval float64) (columns []waitColumn) {
	const (
		width       = 0.85 // of a step
		leastHeight = 4    // so that one page still shows beside a million
	)
	most := 0
	for _, n := range pages {
		most = max(most, n)
	}
	for _, step := range slices.Sorted(maps.Keys(pages)) {
		start, height := float64(step), max(share(pages[step], most), leastHeight)
		if math.Floor(interval) == start {
			start = min(start, interval-width)
		}
		columns = append(columns, waitColumn{
			X: a.at(start), Width: a.at(start+width) - a.at(start), Y: 100 - height, Height: height,
			From: step.Start(), To: (step + 1).Start(), Pages: pages[step],
		})
	}
	return columns
}

// ticks are round lengths of time, far enough apart for a phone.
func (a waitAxis) ticks() (ticks []tick) {
	const (
		day                 = 24 * time.Hour
		leastGap, edgeSpace = 11, 3
	)
	for _, wait := range []time.Duration{
		time.Second / 5, time.Second / 2, time.Second, 2 * time.Second, 10 * time.Second, time.Minute, 10 * time.Minute,
		time.Hour, 6 * time.Hour, day, 7 * day, 30 * day, 365 * day,
	} {
		x := a.at(report.WaitPosition(wait))
		isInside := x >= edgeSpace && x <= 100-edgeSpace
		hasRoom := len(ticks) == 0 || x-ticks[len(ticks)-1].X >= leastGap
		if isInside && hasRoom {
			ticks = append(ticks, tick{x, report.Duration(wait)})
		}
	}
	return ticks
}
