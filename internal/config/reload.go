package config

import (
	"reflect"
	"slices"
)

// Changed returns the dotted keys whose values differ from those in old.
func (c *Config) Changed(old *Config) []string {
	var keys []string
	before := old.settings()
	for i, s := range c.settings() {
		if !reflect.DeepEqual(s.field.encode(), before[i].field.encode()) {
			keys = append(keys, s.key)
		}
	}
	return keys
}

// With returns a copy of c in which some keys have their values from other.
func (c *Config) With(other *Config, keys ...string) *Config {
	merged, values := new(*c), other.settings()
	for i, s := range merged.settings() {
		if slices.Contains(keys, s.key) {
			s.field.copyFrom(values[i].field)
		}
	}
	return merged
}

// Reload returns the settings that a crawl running under c should go on with
// after an edit. They are those of next, except for the keys in needRestart,
// which were edited but keep their values from c.
func (c *Config) Reload(next *Config) (merged *Config, needRestart []string) {
	changed := next.Changed(c)
	for _, s := range c.settings() {
		if s.applies == onRestart && slices.Contains(changed, s.key) {
			needRestart = append(needRestart, s.key)
		}
	}
	return next.With(c, needRestart...), needRestart
}
