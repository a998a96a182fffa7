package scheduler

import "time"

// Layer is one of the three paces at which pages are fetched again.
type Layer uint8

// The layers, slowest first. The numbers are stored in databases.
const (
	Base Layer = iota
	Daily
	Realtime
)

// String returns the name that configs and views use.
func (l Layer) String() string {
	return [...]string{"base", "daily", "realtime"}[l]
}

// Band is the range of waits that a layer allows.
type Band struct {
	MinInterval time.Duration
	Interval    time.Duration
}
