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

// applyAssignments applies the values of flags, and returns the keys that they set.
func (l *loader) applyAssignments(assignments []string) (keys []string, err error) {
	l.file = setFlag
	for _, assignment := range assignments {
		if err := l.applyAssignment(assignment); err != nil {
			return nil, inFile(setFlag, err)
		}
	}
	return slices.DeleteFunc(Keys(), func(key string) bool { return l.given[key].file != setFlag }), nil
}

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
	f, known := l.fields[key]
	if appending && known {
		return l.addItem(key, f, value)
	}
	return l.apply(key, literal(key), value)
}

func (l *loader) addItem(key string, f field, item *yaml.Node) error {
	target, isList := f.(anyList)
	if !isList {
		return under(key, errors.New("+= adds to a list, and this is none; use ="))
	}
	l.given[key] = position{file: setFlag}
	if target.has(item) { // a job that runs every night gives it every night
		return nil
	}
	if err := target.add(item); err != nil {
		return under(key, err)
	}
	return nil
}

// parseValue takes the text as typed, unless the key calls for a list or for keys with values.
func (l *loader) parseValue(key, text string, appending bool) (*yaml.Node, error) {
	target, isList := l.fields[key].(anyList)
	replacesList := isList && !appending
	ofRecords := isList && target.holdsRecords()
	switch {
	case replacesList && text == "":
		return &yaml.Node{Kind: yaml.SequenceNode}, nil
	case ofRecords, slices.Contains(l.sections, key):
		return parseYAML(text)
	case replacesList && strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
		// Text that YAML refuses may be a pattern, such as [a-z]+[0-9]. With a comma, it is more likely a mistyped list.
		if node, err := parseYAML(text); err == nil || strings.Contains(text, ",") {
			return node, err
		}
	}
	return literal(text), nil
}
