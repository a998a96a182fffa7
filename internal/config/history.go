package config

import "time"

// History bounds the record of fetches, elections and changes.
type History struct {
	Keep time.Duration // 0 keeps everything
}

func defaultHistory() History {
	return History{Keep: 30 * day}
}

func (h *History) settings() []setting {
	return []setting{
		{"history.keep", live, bind(&h.Keep, duration(0)), "How long the record of fetches, elections and changes is kept. 0: for ever."},
	}
}
