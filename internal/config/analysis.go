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
func (c *Config) AnalysisSignature(_ string) int64 {
	if len(c.Content.Include)+len(c.Content.Exclude)+len(c.Extract) == 0 && !c.Audit.Resources {
		return 0
	}
	return int64(xxh3.HashString(fmt.Sprintf("%q %q %q %t", c.Content.Include, c.Content.Exclude, c.Extract, c.Audit.Resources)))
}
