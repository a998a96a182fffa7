package config

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

// Layers decides how often pages are fetched again.
type Layers struct {
	Realtime         scheduler.Band
	Daily            scheduler.Band
	Base             scheduler.Band
	RealtimeMaxPages int
	Budget           float64 // refetches a day; 0 for none
	Pins             []Pin
}

// AllLayers returns the layers in the order in which they are shown, fastest first.
func AllLayers() []scheduler.Layer {
	return []scheduler.Layer{scheduler.Realtime, scheduler.Daily, scheduler.Base}
}

// Pin fixes the layer of the URLs that it matches.
type Pin struct {
	Match *regexp.Regexp
	Layer scheduler.Layer
}

func defaultLayers() Layers {
	return Layers{
		Realtime:         scheduler.Band{MinInterval: 5 * time.Minute, Interval: 4 * time.Hour},
		Daily:            scheduler.Band{MinInterval: 4 * time.Hour, Interval: day},
		Base:             scheduler.Band{MinInterval: day, Interval: 30 * day},
		RealtimeMaxPages: 10_000,
	}
}

func (l *Layers) settings() []setting {
	wait := duration(time.Millisecond)
	return []setting{
		{"layers.realtime.interval", live, bind(&l.Realtime.Interval, wait), "The longest that a page of this layer waits."},
		{"layers.realtime.min_interval", live, bind(&l.Realtime.MinInterval, wait), "The shortest, for pages that merit it. " +
			"Where interval is given alone, every page of the layer is fetched at just that pace."},
		{"layers.realtime.max_pages", live, bind(&l.RealtimeMaxPages, integer(0, maxCount)), "The most pages that may rise to this layer."},
		{"layers.daily.interval", live, bind(&l.Daily.Interval, wait), ""},
		{"layers.daily.min_interval", live, bind(&l.Daily.MinInterval, wait), ""},
		{"layers.base.interval", live, bind(&l.Base.Interval, wait), ""},
		{"layers.base.min_interval", live, bind(&l.Base.MinInterval, wait), ""},
		{"layers.budget", live, bind(&l.Budget, number(0, 1e12)), "Refetches a day to aim for. 0: none. Each layer's interval outranks it."},
		{"layers.pins", live, records(&l.Pins, pinExample, (*Pin).members, nil), "Fixed layers, such as [{match: /news/$, layer: realtime}]. The first match counts."},
	}
}

// Policy returns the settings in the form that the scheduler takes.
func (l Layers) Policy() scheduler.Policy {
	return scheduler.Policy{
		Base:             l.Base,
		Daily:            l.Daily,
		Realtime:         l.Realtime,
		RealtimeMaxPages: l.RealtimeMaxPages,
		Budget:           l.Budget,
	}
}

// FirstPin returns the first pin that matches a URL, or nil.
func (l Layers) FirstPin(url string) *Pin {
	for i, pin := range l.Pins {
		if pin.Match.MatchString(url) {
			return &l.Pins[i]
		}
	}
	return nil
}

// Pin returns the layer that a URL is pinned to, if it is.
func (l Layers) Pin(url string) (scheduler.Layer, bool) {
	if pin := l.FirstPin(url); pin != nil {
		return pin.Layer, true
	}
	return scheduler.Base, false
}

const pinExample = "{match: /news/, layer: realtime}"

func (p *Pin) members() []member {
	return []member{
		required("match", bind(&p.Match, pattern())),
		required("layer", bind(&p.Layer, oneOf(AllLayers()...))),
	}
}

// completeBands gives a layer whose interval is given alone the same min_interval,
// and refuses a min_interval above the interval.
func (l *loader) completeBands() error {
	layers := &l.config.Layers
	for layer, band := range []*scheduler.Band{
		scheduler.Base: &layers.Base, scheduler.Daily: &layers.Daily, scheduler.Realtime: &layers.Realtime,
	} {
		intervalKey := fmt.Sprintf("layers.%s.interval", scheduler.Layer(layer))
		minKey := strings.Replace(intervalKey, "interval", "min_interval", 1)
		_, hasInterval := l.given[intervalKey]
		where, hasMin := l.given[minKey]
		if hasInterval && !hasMin {
			band.MinInterval = band.Interval
		}
		if band.MinInterval > band.Interval {
			return &Error{File: where.file, Line: where.line, Key: minKey, Err: fmt.Errorf(
				"%s is longer than %s, which is %s; lower the one or raise the other",
				FormatDuration(band.MinInterval), intervalKey, FormatDuration(band.Interval))}
		}
	}
	return nil
}
