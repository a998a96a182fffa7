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

// Reload returns the settings that a crawl running under c should go on with
// after an edit. They are those of next, except for the keys in needRestart,
// which were edited but keep their values from c.
func (c *Config) Reload(next *Config) (merged *Config, needRestart []string) {
	merged = new(*next)
	changed, running := next.Changed(c), c.settings()
	for i, s := range merged.settings() {
		if s.applies == onRestart && slices.Contains(changed, s.key) {
			s.field.copyFrom(running[i].field)
			needRestart = append(needRestart, s.key)
		}
	}
	return merged, needRestart
}
