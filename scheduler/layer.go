package scheduler

import (
	"fmt"
	"time"
)

// Layer is one of three ranges of intervals at which pages are fetched again.
type Layer uint8

// The layers, slowest first. The numbers are stored in databases.
const (
	Base Layer = iota
	Daily
	Realtime
)

// Layers returns all layers in the order in which they are shown, fastest first.
func Layers() []Layer { return []Layer{Realtime, Daily, Base} }

// MarshalText gives the name.
func (l Layer) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// String returns the name that configs and views use.
func (l Layer) String() string {
	if l > Realtime {
		return fmt.Sprintf("Layer(%d)", l)
	}
	return [...]string{Base: "base", Daily: "daily", Realtime: "realtime"}[l]
}

// Band is the range of waits that a layer allows.
type Band struct {
	MinInterval time.Duration
	Interval    time.Duration
}
