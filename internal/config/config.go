// Package config reads, checks and prints Tiercel's settings.
//
// Each section has a file with its type, its defaults and its table of keys. That
// table drives reading, checking, printing and reloading. To add a key, add a
// field and a row there. To add a section, also add it to the three lists in this
// file. Then `go test ./internal/config -update` writes the key into
// configs/default.yaml and docs/configuration.md.
//
// A crawl keeps its [Choices], from which [Choices.Resolve] works out the settings of each [Run].
package config

import "slices"

// Config is a complete, checked set of settings. It holds no secrets, only the
// names of the environment variables that do. Treat it as immutable once loaded.
type Config struct {
	Scope    Scope
	Fetch    Fetch
	Render   Render
	Content  Content
	Layers   Layers
	Outage   Outage
	Dedup    Dedup
	PageRank PageRank
	Changes  Changes
	History  History
	Notify   Notify
	Audit    Audit
	Extract  Extract
}

// Default returns the settings that apply where the user gives none.
func Default() *Config {
	return &Config{
		Scope:    defaultScope(),
		Fetch:    defaultFetch(),
		Render:   defaultRender(),
		Layers:   defaultLayers(),
		Outage:   defaultOutage(),
		Dedup:    defaultDedup(),
		PageRank: defaultPageRank(),
		History:  defaultHistory(),
	}
}

// settings returns the table of all keys, bound to c, in the order of printing.
func (c *Config) settings() []setting {
	return slices.Concat(
		c.Scope.settings(),
		c.Fetch.settings(),
		c.Render.settings(),
		c.Content.settings(),
		c.Layers.settings(),
		c.Outage.settings(),
		c.Dedup.settings(),
		c.PageRank.settings(),
		c.Changes.settings(),
		c.History.settings(),
		c.Notify.settings(),
		c.Audit.settings(),
		c.Extract.settings(),
	)
}
