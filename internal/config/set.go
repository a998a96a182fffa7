package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// setFlag takes the place of a file's name for values from the command line.
const setFlag = "--set"

// applyAssignment applies key=value or key+=item.
func (l *loader) applyAssignment(assignment string) error {
	key, text, ok := strings.Cut(assignment, "=")
	if !ok {
		name, _, _ := strings.Cut(assignment, ":")
		return fmt.Errorf("expected key=value, such as fetch.delay=1s, but %s has no =", show(name))
	}
	key, appending := strings.CutSuffix(strings.TrimSpace(key), "+")
	key = strings.TrimSpace(key)
	if !utf8.ValidString(text) {
		return fmt.Errorf("the value of %s is not UTF-8", show(key))
	}
	value, err := l.parseValue(key, text, appending)
	if err != nil {
		return under(key, err)
	}
	if target, isList := l.fields[key].(anyList); appending && isList {
		if err := target.add(value); err != nil {
			return under(key, err)
		}
		l.given[key] = position{file: setFlag}
		return nil
	}
	if _, known := l.fields[key]; appending && known {
		return under(key, errors.New("+= adds to a list, and this is none; use ="))
	}
	return l.apply(key, literal(key), value)
}

// parseValue takes the text as typed, unless the key calls for a list or for keys with values.
func (l *loader) parseValue(key, text string, appending bool) (*yaml.Node, error) {
	target, isList := l.fields[key].(anyList)
	switch {
	case isList && !appending && text == "":
		return &yaml.Node{Kind: yaml.SequenceNode}, nil
	case isList && target.holdsRecords() || slices.Contains(l.sections, key):
		return parseYAML(text)
	case isList && !appending && strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
		// Text that YAML refuses may be a pattern, such as [a-z]+[0-9]. With a comma, it is more likely a mistyped list.
		if node, err := parseYAML(text); err == nil || strings.Contains(text, ",") {
			return node, err
		}
	}
	return literal(text), nil
}
