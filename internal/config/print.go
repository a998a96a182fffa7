package config

import (
	"bytes"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

const header = `# Tiercel's settings. Every key is optional. Durations take ms, s, m, h, d and w.
# Patterns are regular expressions, searched in the whole URL; put them in single quotes.
`

const lineWidth = 80

// YAML returns every setting with a comment, in a form that Parse reads back.
func (c *Config) YAML() []byte {
	out := bytes.NewBufferString(header)
	for name, section := range entries(c.tree()) { // one at a time, for an empty line between them
		out.WriteByte('\n')
		out.Write(dump(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{name, section}}))
	}
	return out.Bytes()
}

// tree returns the settings as nested mappings, with each key's help as its comment.
func (c *Config) tree() *yaml.Node {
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
		name.HeadComment = strings.Join(wrap(s.help), "\n")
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
		if last := len(wrapped) - 1; last >= 0 && len(wrapped[last])+len(word) < lineWidth {
			wrapped[last] += " " + word
		} else {
			wrapped = append(wrapped, word)
		}
	}
	return wrapped
}
