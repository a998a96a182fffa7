package config

// Content overrides the content filter's choice of text with CSS selectors.
type Content struct {
	Include []string
	Exclude []string
}

func (c *Content) settings() []setting {
	return []setting{
		{"content.include", onRestart, lines(&c.Include, selector()), "CSS selectors of the main content. If there are none, it is detected."},
		{"content.exclude", onRestart, lines(&c.Exclude, selector()), "CSS selectors of what is never main content."},
	}
}
