package config

import (
	"regexp"
	"slices"
)

// Content overrides the content filter's choice of text with CSS selectors.
type Content struct {
	Selectors
	Pages []PageSelectors
}

// Selectors name the main content, and what is never part of it.
type Selectors struct {
	Include []string
	Exclude []string
}

// PageSelectors are the selectors for the URLs that match a pattern.
type PageSelectors struct {
	Match *regexp.Regexp
	Selectors
}

const pageSelectorsExample = "{match: /shop/, include: ['#price']}"

func (c *Content) settings() []setting {
	return []setting{
		{"content.include", onRestart, lines(&c.Include, selector()), "CSS selectors of the main content. If there are none, it is detected."},
		{"content.exclude", onRestart, lines(&c.Exclude, selector()), "CSS selectors of what is never main content."},
		{"content.pages", live, records(&c.Pages, pageSelectorsExample, (*PageSelectors).members, nil), "Selectors for some pages: " +
			"[{match, include, exclude}]. The first match counts. Its include replaces content.include, and its exclude adds to content.exclude."},
	}
}

func (p *PageSelectors) members() []member {
	return []member{
		required("match", bind(&p.Match, pattern())),
		optional("include", words(&p.Include, selector())),
		optional("exclude", words(&p.Exclude, selector())),
	}
}

// OwnSelectors returns those of the first item of Pages that matches a URL, or nil.
func (c Content) OwnSelectors(url string) *Selectors {
	for i, page := range c.Pages {
		if page.Match.MatchString(url) {
			return &c.Pages[i].Selectors
		}
	}
	return nil
}

// SelectorsFor returns all the selectors that apply to a URL.
func (c Content) SelectorsFor(url string) Selectors { return c.With(c.OwnSelectors(url)) }

// With returns the selectors for a page that has its own, which may be nil.
func (s Selectors) With(own *Selectors) Selectors {
	if own == nil {
		return s
	}
	if own.Includes() {
		s.Include = own.Include
	}
	s.Exclude = slices.Concat(s.Exclude, own.Exclude)
	return s
}

// Includes reports whether the selectors, which may be nil, name the main content.
func (s *Selectors) Includes() bool { return s != nil && len(s.Include) > 0 }
