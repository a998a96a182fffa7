package config

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// member is a named field of a record, such as a pin's layer.
type member struct {
	name     string
	field    field
	required bool
}

func required(name string, f field) member { return member{name, f, true} }
func optional(name string, f field) member { return member{name, f, false} }

// records binds a list of items that have named members, such as pins. Error
// messages show the example. Unless check is nil, it judges each item once its members are read.
func records[T any](items *[]T, example string, members func(*T) []member, check func(T) error) list[T] {
	decode := func(node *yaml.Node) (record T, err error) {
		if err := decodeRecord(node, example, members(&record)); err != nil || check == nil {
			return record, err
		}
		if err := check(record); err != nil {
			return record, mistake(node, "%w", err)
		}
		return record, nil
	}
	encode := func(record T) *yaml.Node { return encodeRecord(members(&record)) }
	return list[T]{items: items, item: codec[T]{decode, encode}, ofRecords: true}
}

func decodeRecord(node *yaml.Node, example string, members []member) error {
	if node.Kind != yaml.MappingNode {
		return mistake(node, "expected an item such as %s, not %s", example, kindOf(node))
	}
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name
	}
	given := make([]bool, len(members))
	for key, value := range entries(node) {
		i := slices.Index(names, key.Value)
		if i < 0 {
			return unknownKey(key, key.Value, names)
		}
		_, isList := members[i].field.(anyList)
		if isList && isNull(value) {
			return mistake(key, "%s is empty; a value that starts with # needs quotes", key.Value)
		}
		given[i] = !isNull(value)
		if !given[i] {
			continue
		}
		if err := members[i].field.decode(value); err != nil {
			return under(key.Value, err)
		}
	}
	for i, m := range members {
		if m.required && !given[i] {
			return mistake(node, "each item needs a %s, as in %s", m.name, example)
		}
	}
	return nil
}

// encodeRecord leaves out the optional members that are empty.
func encodeRecord(members []member) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, m := range members {
		value := m.field.encode()
		if m.required || !isEmpty(value) {
			mapping.Content = append(mapping.Content, literal(m.name), value)
		}
	}
	return mapping
}
