package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// AccessKeys returns the keys that say how sites and webhooks are reached. A database gets
// passed around, so it never holds their values.
func AccessKeys() []string {
	return []string{"fetch.proxy", "fetch.ca_file", "fetch.sites", "notify.webhooks"}
}

// LastCrawl is what the next crawl needs to know of a crawl, besides its settings.
type LastCrawl struct {
	// Unfinished is true from its start until it ends by itself.
	Unfinished bool
	// AccessKeys are those of [AccessKeys] that it had set.
	AccessKeys []string
	// AccessFile is a config file that has their values, or "".
	AccessFile string
}

// KeepingHistoryOf returns a copy of c that keeps at least as much history as
// earlier did. As the base of new settings, it keeps a default from pruning
// what was kept by choice.
func (c *Config) KeepingHistoryOf(earlier *Config) *Config {
	kept := new(*c)
	if earlier.History.Keep == 0 || c.History.Keep != 0 && earlier.History.Keep > c.History.Keep {
		kept.History.Keep = earlier.History.Keep
	}
	kept.History.Versions = max(c.History.Versions, earlier.History.Versions)
	return kept
}

// Describe returns some keys with their values, for a message. Long values are
// cut short, and those of the access keys are left out.
func (c *Config) Describe(keys []string) string {
	const longest = 60
	var parts []string
	for _, s := range c.settings() {
		switch {
		case !slices.Contains(keys, s.key):
		case slices.Contains(AccessKeys(), s.key):
			parts = append(parts, s.key)
		default:
			node := s.field.encode()
			if node.Kind == yaml.SequenceNode {
				node.Style = yaml.FlowStyle
			}
			value := []rune(strings.Join(strings.Fields(string(dump(node))), " "))
			if len(value) > longest {
				value = append(value[:longest], []rune("...")...)
			}
			parts = append(parts, s.key+"="+string(value))
		}
	}
	return strings.Join(parts, ", ")
}
