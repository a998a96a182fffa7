package config

import (
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
)

// AffectsAnalysis reports whether a key bears on what is read from a page's body.
func AffectsAnalysis(key string) bool {
	return strings.HasPrefix(key, "content.") || key == "extract" || key == "audit.resources"
}

// AnalysisSignature hashes what those keys come to for one URL, so that a page
// can record how it was read. It is 0 for the defaults.
func (c *Config) AnalysisSignature(url string) int64 {
	own := c.Content.OwnSelectors(url)
	selectors := c.Content.With(own)
	if len(selectors.Include)+len(selectors.Exclude)+len(c.Extract) == 0 && !c.Audit.Resources {
		return 0
	}
	return int64(xxh3.HashString(fmt.Sprintf("%q %q %t %q %t", selectors.Include, selectors.Exclude, own.Includes(), c.Extract, c.Audit.Resources)))
}
