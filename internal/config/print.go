package config

import (
	"fmt"
	"strings"
)

const header = `# Tiercel's settings. Every key is optional. Durations take ms, s, m, h, d and w.
# Patterns are regular expressions, searched in the whole URL; put them in single quotes.
`

// YAML returns every setting with a comment, in a form that Parse reads back.
func (c *Config) YAML() []byte {
	out := []byte(header)
	opened := make(map[string]bool)
	for _, s := range c.settings() {
		indent := ""
		for _, section := range sectionsOf(s.key) {
			if !opened[section] {
				opened[section] = true
				if indent == "" {
					out = append(out, '\n')
				}
				out = fmt.Appendf(out, "%s%s:\n", indent, lastPart(section))
			}
			indent += "  "
		}
		for _, line := range wrap(s.help) {
			out = fmt.Appendf(out, "%s# %s\n", indent, line)
		}
		value := s.field.encode()
		if !strings.HasPrefix(value, "\n") {
			value = " " + value
		}
		out = fmt.Appendf(out, "%s%s:%s\n", indent, lastPart(s.key), strings.ReplaceAll(value, "\n", "\n  "+indent))
	}
	return out
}

// wrap breaks text into lines at its spaces.
func wrap(text string) []string {
	const width = 80
	var wrapped []string
	for word := range strings.FieldsSeq(text) {
		if last := len(wrapped) - 1; last >= 0 && len(wrapped[last])+len(word) < width {
			wrapped[last] += " " + word
		} else {
			wrapped = append(wrapped, word)
		}
	}
	return wrapped
}
