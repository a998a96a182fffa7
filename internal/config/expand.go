package config

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// Aliases can nest, or refer to themselves, so their expansion is bounded.
const (
	maxNodes   = 500_000
	maxNesting = 32
)

// expander copies a tree, replacing aliases and merge keys by what they stand
// for. The YAML library does that only when it decodes into Go values, which
// have no line numbers. On the way it refuses what is valid YAML but surely a typing mistake.
type expander struct {
	nodes int
}

func (e *expander) expand(node *yaml.Node, depth int) (*yaml.Node, error) {
	if e.nodes++; e.nodes > maxNodes || depth > maxNesting {
		return nil, mistake(node, "more than %d values or %d levels; does an alias refer to itself?", maxNodes, maxNesting)
	}
	if node.Kind == yaml.AliasNode {
		return e.expand(node.Alias, depth+1)
	}
	if err := checkSpelling(node); err != nil {
		return nil, err
	}
	expanded := *node
	expanded.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		var err error
		if expanded.Content[i], err = e.expand(child, depth+1); err != nil {
			return nil, err
		}
	}
	if node.Kind == yaml.MappingNode {
		return &expanded, merge(&expanded)
	}
	return &expanded, nil
}

func checkSpelling(node *yaml.Node) error {
	if !strings.HasPrefix(node.ShortTag(), "!!") {
		return mistake(node, "a value that starts with ! needs quotes")
	}
	if node.Kind != yaml.ScalarNode || node.Style != 0 {
		return nil
	}
	first, _ := utf8.DecodeRuneInString(node.Value)
	switch {
	case strings.ContainsRune(curlyQuotes, first):
		return mistake(node, curlyAdvice)
	case unicode.IsSpace(first):
		return mistake(node, spaceAdvice)
	}
	return nil
}

// merge replaces a mapping's << key by the entries that the mapping lacks.
func merge(mapping *yaml.Node) error {
	var content, sources []*yaml.Node
	lineOf := make(map[string]int)
	for key, value := range entries(mapping) {
		if key.Kind != yaml.ScalarNode {
			return mistake(key, "expected a key, not %s", kindOf(key))
		}
		first, repeated := lineOf[key.Value]
		if repeated {
			return repeatedKey(key, first)
		}
		lineOf[key.Value] = key.Line
		switch {
		case key.ShortTag() != "!!merge":
			content = append(content, key, value)
		case value.Kind == yaml.SequenceNode:
			sources = value.Content
		default:
			sources = []*yaml.Node{value}
		}
	}
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return mistake(source, "<< merges keys with values, not %s", kindOf(source))
		}
		for key, value := range entries(source) {
			_, present := lineOf[key.Value]
			if !present {
				lineOf[key.Value] = key.Line
				content = append(content, key, value)
			}
		}
	}
	mapping.Content = content
	return nil
}

func repeatedKey(key *yaml.Node, firstLine int) error {
	return mistake(key, "the key %s is already given on line %d; keep one of the two", show(key.Value), firstLine)
}
