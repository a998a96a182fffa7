package config

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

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

func pin() codec[Pin] {
	const example = "{match: /news/, layer: realtime}"
	return codec[Pin]{
		decode: func(node *yaml.Node) (Pin, error) {
			var p Pin
			if err := decodeRecord(node, example, p.members()); err != nil {
				return Pin{}, err
			}
			for _, m := range p.members() {
				if !hasMember(node, m.name) {
					return Pin{}, mistake(node, "a pin needs a %s, as in %s", m.name, example)
				}
			}
			return p, nil
		},
		encode: func(p Pin) string { return encodeRecord(p.members()) },
	}
}

func (p *Pin) members() []member {
	return []member{
		{"match", bind(&p.Match, pattern())},
		{"layer", bind(&p.Layer, oneOf(scheduler.Realtime, scheduler.Daily, scheduler.Base))},
	}
}

// settleBands applies the rules that tie each min_interval to its interval.
func (l *loader) settleBands() error {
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
