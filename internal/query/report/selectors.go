package report

// LostSelector is an include selector that has stopped matching some pages.
type LostSelector struct {
	Selector string `json:"selector"`
	Pages    int    `json:"pages"`
	// URL is the page on which it stopped matching first, and Since when.
	URL   string `json:"url"`
	Since Time   `json:"since"`
}

func (r *reader) lostSelectors() []LostSelector {
	return list(r, func(s *LostSelector) []any { return []any{&s.Selector, &s.Pages, &s.URL, &s.Since} },
		`SELECT selector, count(*), url, min(lost_at) FROM _lost_selectors GROUP BY selector ORDER BY count(*) DESC, selector`)
}
