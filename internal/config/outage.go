package config

import "time"

// Outage decides how long a site's documents are kept through a host-wide change.
type Outage struct {
	Hold time.Duration // 0 believes every answer at once
}

func defaultOutage() Outage {
	return Outage{Hold: 3 * day}
}

func (o *Outage) settings() []setting {
	return []setting{
		{"outage.hold", live, bind(&o.Hold, duration(0)), "How long documents are kept as they are when most of a host's " +
			"vanish or turn into one page at the same time. 0: believe every answer at once."},
	}
}
