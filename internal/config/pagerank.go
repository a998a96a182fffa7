package config

import "time"

// PageRank sets up the rank job.
type PageRank struct {
	Interval time.Duration
	Damping  float64
}

func defaultPageRank() PageRank {
	return PageRank{Interval: 10 * time.Minute, Damping: 0.85}
}

func (p *PageRank) settings() []setting {
	return []setting{
		{"pagerank.interval", live, bind(&p.Interval, duration(time.Millisecond)), "Between rank jobs under --watch."},
		{"pagerank.damping", live, bind(&p.Damping, number(0.01, 0.99)), "The share of a page's rank that its links pass on."},
	}
}
