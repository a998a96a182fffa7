package config

import (
	"maps"
	"slices"
	"strings"
)

// A guard is a default that protects other people's sites. Whoever lifts one does so for the
// sites that a crawl has at that time, so a new site does not get it unless it is given again.

// Guards is some lifted guards with their values, as in "fetch.delay=0s, fetch.obey_robots=false".
type Guards string

// Guards returns the values of some keys that are guards.
func (c *Config) Guards(keys []string) Guards { return Guards(c.Describe(keys)) }

// Cover reports whether g has each of the needed guards, with the same value.
func (g Guards) Cover(needed Guards) bool {
	given := strings.Split(string(g), ", ")
	return needed == "" || !slices.ContainsFunc(strings.Split(string(needed), ", "), func(guard string) bool { return !slices.Contains(given, guard) })
}

// liftedGuards returns the keys that ask for more than the defaults do.
func (c *Config) liftedGuards() []string {
	f, defaults := c.Fetch, defaultFetch()
	lifted := map[string]bool{
		"fetch.obey_robots":     !f.ObeyRobots,
		"fetch.allow_private":   f.AllowPrivate,
		"fetch.delay":           f.Delay < defaults.Delay,
		"fetch.max_crawl_delay": f.MaxCrawlDelay < defaults.MaxCrawlDelay,
		"fetch.per_host":        f.PerHost > defaults.PerHost,
		"fetch.concurrency":     f.Concurrency > defaults.Concurrency,
	}
	return slices.DeleteFunc(Keys(), func(key string) bool { return !lifted[key] })
}

// InheritedGuards returns the lifted guards that this run was not given itself.
func (r *Run) InheritedGuards() []string {
	return slices.DeleteFunc(r.liftedGuards(), func(key string) bool {
		fromOwnFile := r.Origin(key) == ByFile && (r.source.File != "" || r.adopted)
		return fromOwnFile || slices.Contains(r.flagged, key)
	})
}

// OwnGuards returns the lifted guards that this run was given itself.
func (r *Run) OwnGuards() Guards {
	inherited := r.InheritedGuards()
	return r.Guards(slices.DeleteFunc(r.liftedGuards(), func(key string) bool { return slices.Contains(inherited, key) }))
}

// GuardsForLaterSeeds returns the lifted guards that a running crawl needs given again with a seed on a new site.
// Its flags were for the sites that it started with, so only the file of --config speaks for others.
// The settings inForce follow an edit a little later, or only after a restart.
func (r *Run) GuardsForLaterSeeds(inForce *Config) Guards {
	pending := r.Changed(inForce)
	return inForce.Guards(slices.DeleteFunc(inForce.liftedGuards(), func(key string) bool {
		return r.Origin(key) == ByFile && r.source.File != "" && !slices.Contains(pending, key)
	}))
}

// ForNewSite returns the run as it is if it brings a seed on a new site: where the file of
// --config gives a guard, that value ends an earlier flag that lifted it.
func (r *Run) ForNewSite() (*Run, error) {
	inFile := values{}
	for _, key := range r.InheritedGuards() {
		v, given := r.Choices.FromFile[key]
		if given && r.source.File != "" {
			inFile[key] = v
		}
	}
	l := newLoader()
	*l.config = *r.Config
	if err := l.restore(inFile); err != nil {
		return nil, err
	}
	settled := *r
	settled.Config, settled.Choices.FromFlags = l.config, maps.Clone(r.Choices.FromFlags)
	for key := range inFile {
		delete(settled.Choices.FromFlags, key)
	}
	settled.Edited = append(slices.Clone(r.Edited), settled.Changed(r.Config)...)
	return &settled, nil
}
