package config

import "regexp"

// Changes says what counts as a change of a page.
type Changes struct {
	Ignore []*regexp.Regexp
}

func (c *Changes) settings() []setting {
	return []setting{
		{"changes.ignore", live, lines(&c.Ignore, pattern()), `Regular expressions for text whose change is none, such as 'Build \d+'. ^ and $ are the ends of a line.`},
	}
}
