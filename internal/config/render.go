package config

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// RenderMode says which pages have their scripts run in a browser.
type RenderMode string

// The values of render.mode.
const (
	RenderOff    RenderMode = "off"
	RenderAuto   RenderMode = "auto"
	RenderAlways RenderMode = "always"
)

const maxBrowsers = 256

// Render decides which pages are rendered, and how.
type Render struct {
	Mode        RenderMode
	Pages       []RenderRule
	Browser     string // a path; "" to look for one
	Concurrency int    // 0 for one page for each core
	Timeout     time.Duration
}

// RenderRule sets how the URLs that it matches are rendered.
type RenderRule struct {
	Match   *regexp.Regexp
	Mode    RenderMode // "" means always
	WaitFor string     // a CSS selector
}

func defaultRender() Render {
	return Render{Mode: RenderOff, Timeout: 20 * time.Second}
}

func renderMode() codec[RenderMode] { return oneOf(RenderOff, RenderAuto, RenderAlways) }

func (r *Render) settings() []setting {
	return []setting{
		{"render.mode", onRestart, bind(&r.Mode, renderMode()), "Which pages have their scripts run in a browser. " +
			"off: none. auto: those that show little or nothing without them. always: all."},
		{
			"render.pages", onRestart, records(&r.Pages, "{match: /app/, mode: always}", (*RenderRule).members, nil),
			"Modes for some URLs, such as [{match: /app/, mode: always, wait_for: .price}]. The first match counts.",
		},
		{"render.browser", onRestart, bind(&r.Browser, anyText()), "The path of Chromium, Chrome or Edge. If empty, one is looked for in the usual places."},
		{"render.concurrency", onRestart, bind(&r.Concurrency, integer(0, maxBrowsers)), "Pages that are rendered at a time. 0: one for each core."},
		{"render.timeout", onRestart, bind(&r.Timeout, duration(100*time.Millisecond)), "For rendering one page, its requests included."},
	}
}

func (r *RenderRule) members() []member {
	return []member{
		required("match", bind(&r.Match, pattern())),
		optional("mode", bind(&r.Mode, renderMode())),
		optional("wait_for", bind(&r.WaitFor, selector())),
	}
}

// Enabled reports whether any page may be rendered.
func (r Render) Enabled() bool {
	return r.Mode != RenderOff || slices.ContainsFunc(r.Pages, func(rule RenderRule) bool { return rule.Mode != RenderOff })
}

// For returns the rule for a URL, with its Mode set. Match is nil if render.mode applies.
func (r Render) For(url string) RenderRule {
	for _, rule := range r.Pages {
		if rule.Match.MatchString(url) {
			rule.Mode = cmp.Or(rule.Mode, RenderAlways)
			return rule
		}
	}
	return RenderRule{Mode: r.Mode}
}

// SeedNormalizer returns what normalises seeds. They keep their hash routes if pages are rendered.
func (c *Config) SeedNormalizer() *weburl.Normalizer {
	normalizer := weburl.NewNormalizer(c.Scope.DropParams)
	if c.Render.Enabled() {
		return normalizer.WithRoutes()
	}
	return normalizer
}
