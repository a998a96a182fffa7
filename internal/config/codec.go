package config

import (
	"iter"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"
)

// codec reads, checks and writes the values of one type.
type codec[T any] struct {
	decode func(*yaml.Node) (T, error)
	encode func(T) *yaml.Node
}

// field is a codec bound to a variable, with its type erased so that a table can hold it.
type field interface {
	decode(*yaml.Node) error
	encode() *yaml.Node
	copyFrom(field)
}

type variable[T any] struct {
	value *T
	codec codec[T]
}

func bind[T any](value *T, c codec[T]) variable[T] { return variable[T]{value, c} }

func (v variable[T]) decode(node *yaml.Node) (err error) {
	*v.value, err = v.codec.decode(node)
	return err
}

func (v variable[T]) encode() *yaml.Node   { return v.codec.encode(*v.value) }
func (v variable[T]) copyFrom(other field) { *v.value = *other.(variable[T]).value }

// list is a field that holds any number of items. A lone item stands for a list of one.
type list[T any] struct {
	items     *[]T
	item      codec[T]
	style     yaml.Style
	ofRecords bool
}

// anyList is a list with its type erased.
type anyList interface {
	add(item *yaml.Node) error
	has(item *yaml.Node) bool
	holdsRecords() bool
}

func (l list[T]) decode(node *yaml.Node) error {
	*l.items = nil
	if node.Kind != yaml.SequenceNode {
		return l.add(node)
	}
	for _, item := range node.Content {
		if err := l.add(item); err != nil {
			return err
		}
	}
	return nil
}

func (l list[T]) add(node *yaml.Node) error {
	if isNull(node) {
		return mistake(node, "an item is empty; a value that starts with # needs quotes")
	}
	item, err := l.item.decode(node)
	if err == nil {
		*l.items = append(slices.Clip(*l.items), item) // the list may be shared with a copy of the Config
	}
	return err
}

func (l list[T]) has(node *yaml.Node) bool {
	items := *l.items
	*l.items = nil // a record is checked against those that are in the list
	item, err := l.item.decode(node)
	*l.items = items
	return err == nil && slices.ContainsFunc(items, func(other T) bool { return reflect.DeepEqual(l.item.encode(item), l.item.encode(other)) })
}

func (l list[T]) encode() *yaml.Node {
	sequence := &yaml.Node{Kind: yaml.SequenceNode, Style: l.style}
	for _, item := range *l.items {
		sequence.Content = append(sequence.Content, l.item.encode(item))
	}
	return sequence
}

func (l list[T]) copyFrom(other field) { *l.items = *other.(list[T]).items }
func (l list[T]) holdsRecords() bool   { return l.ofRecords }

// lines binds a list that is printed with one item on each line.
func lines[T any](items *[]T, item codec[T]) list[T] {
	return list[T]{items: items, item: item}
}

// words binds a list that is printed in brackets, with many items on each line.
func words[T any](items *[]T, item codec[T]) list[T] {
	return list[T]{items: items, item: item, style: yaml.FlowStyle}
}

func entries(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

func isEmpty(node *yaml.Node) bool { return node.Value == "" && len(node.Content) == 0 }

func kindOf(node *yaml.Node) string {
	switch node.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "keys with values"
	default:
		return "a single value"
	}
}

// literal returns the node of a string. The YAML library quotes it where needed.
func literal(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}
