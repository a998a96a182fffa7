package config

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

const header = `# Tiercel's settings. Every key is optional. Durations take ms, s, m, h, d and w.
# Patterns are regular expressions, searched in the whole URL; put them in single quotes.
`

const lineWidth = 80

// YAML returns every setting with a comment, in a form that Parse reads back.
func (c *Config) YAML() []byte { return c.print(header, func(string) string { return "" }) }

// YAML is like [Config.YAML], and also says where each value comes from.
func (r *Run) YAML() []byte {
	top := header
	if r.Choices.File != "" {
		top += "# The config file is " + strconv.Quote(r.Choices.File) + ".\n"
	}
	return r.print(top+"# A value without a \"Set by\" line is the default.\n", func(key string) string {
		switch {
		case slices.Contains(r.Lost(), key):
			return "Set by an earlier run, to a value that is not stored."
		case r.Origin(key) == ByFlag:
			return "Set by a flag."
		case r.Origin(key) == ByFile && r.FileIsGone:
			return "Set by the stored copy of the config file, which is gone."
		case r.Origin(key) == ByFile:
			return "Set by the config file."
		}
		return ""
	})
}

// print adds a note, unless it is empty, to each key's help.
func (c *Config) print(top string, note func(key string) string) []byte {
	out := bytes.NewBufferString(top)
	for name, section := range entries(c.tree(note)) { // one at a time, for an empty line between them
		out.WriteByte('\n')
		out.Write(dump(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{name, section}}))
	}
	return out.Bytes()
}

// tree returns the settings as nested mappings, with each key's help as its comment.
func (c *Config) tree(note func(key string) string) *yaml.Node {
	root := &yaml.Node{Kind: yaml.MappingNode}
	sections := make(map[string]*yaml.Node)
	for _, s := range c.settings() {
		parent := root
		for _, section := range sectionsOf(s.key) {
			if sections[section] == nil {
				sections[section] = &yaml.Node{Kind: yaml.MappingNode}
				parent.Content = append(parent.Content, literal(lastPart(section)), sections[section])
			}
			parent = sections[section]
		}
		name := literal(lastPart(s.key))
		name.HeadComment = strings.Join(append(wrap(s.help), wrap(note(s.key))...), "\n")
		parent.Content = append(parent.Content, name, s.field.encode())
	}
	return root
}

func dump(node *yaml.Node) []byte {
	text, err := yaml.Dump(node, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(lineWidth))
	if err != nil { // only a malformed node fails, and the codecs make none
		panic(fmt.Sprintf("config: print the settings: %v", err))
	}
	return text
}

// wrap breaks text into lines at its spaces.
func wrap(text string) []string {
	var wrapped []string
	for word := range strings.FieldsSeq(text) {
		last := len(wrapped) - 1
		if last >= 0 && len(wrapped[last])+len(word) < lineWidth {
			wrapped[last] += " " + word
		} else {
			wrapped = append(wrapped, word)
		}
	}
	return wrapped
}
