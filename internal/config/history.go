package config

import "time"

// History bounds the record of fetches, elections, changes and versions.
type History struct {
	Keep     time.Duration // 0 keeps everything
	Versions int           // of each document, the present one included
}

func defaultHistory() History {
	return History{Keep: 30 * day, Versions: 10}
}

func (h *History) settings() []setting {
	return []setting{
		{"history.keep", live, bind(&h.Keep, duration(0)), "How long fetches, elections, changes and unlinked URLs without content are remembered. 0: for ever."},
		{"history.versions", live, bind(&h.Versions, integer(1, maxCount)), "How many versions of each document are kept, the present one included."},
	}
}
