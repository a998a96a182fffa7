package config

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// codec reads, checks and writes the values of one type.
type codec[T any] struct {
	decode func(*yaml.Node) (T, error)
	encode func(T) string // YAML; a block starts with a line break
}

// field is a codec bound to a variable, with its type erased so that a table can hold it.
type field interface {
	decode(*yaml.Node) error
	encode() string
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

func (v variable[T]) encode() string       { return v.codec.encode(*v.value) }
func (v variable[T]) copyFrom(other field) { *v.value = *other.(variable[T]).value }

// list is a field that holds any number of items. A lone item stands for a list of one.
type list[T any] struct {
	items  *[]T
	item   codec[T]
	layout func(items []string) string
}

// appender is a list of any type.
type appender interface {
	add(item *yaml.Node) error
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
		*l.items = append(*l.items, item)
	}
	return err
}

func (l list[T]) encode() string {
	if len(*l.items) == 0 {
		return "[]"
	}
	items := make([]string, len(*l.items))
	for i, item := range *l.items {
		items[i] = l.item.encode(item)
	}
	return l.layout(items)
}

func (l list[T]) copyFrom(other field) { *l.items = *other.(list[T]).items }

// lines binds a list that is printed an item a line.
func lines[T any](items *[]T, item codec[T]) list[T] {
	return list[T]{items, item, func(items []string) string { return "\n- " + strings.Join(items, "\n- ") }}
}

// words binds a list that is printed as a paragraph.
func words(items *[]string, item codec[string]) list[string] {
	return list[string]{items, item, func(items []string) string {
		return strings.Join(wrap("["+strings.Join(items, ", ")+"]"), "\n")
	}}
}

// member is a named field of a record, such as a pin's layer.
type member struct {
	name  string
	field field
}

func decodeRecord(node *yaml.Node, example string, members []member) error {
	if node.Kind != yaml.MappingNode {
		return mistake(node, "expected an item such as %s, not %s", example, kindOf(node))
	}
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name
	}
	for key, value := range entries(node) {
		i := slices.Index(names, key.Value)
		if i < 0 {
			return unknownKey(key, key.Value, names)
		}
		if isNull(value) {
			continue
		}
		if err := members[i].field.decode(value); err != nil {
			return under(key.Value, err)
		}
	}
	return nil
}

// encodeRecord leaves out the members that are empty.
func encodeRecord(members []member) string {
	var parts []string
	for _, m := range members {
		if text := m.field.encode(); text != "''" && text != "{}" {
			parts = append(parts, m.name+": "+text)
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func hasMember(node *yaml.Node, name string) bool {
	for key, value := range entries(node) {
		if key.Value == name {
			return !isNull(value)
		}
	}
	return false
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

// quote writes a string so that YAML reads it back unchanged, also inside [] and {}.
func quote(s string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_/"
	switch {
	case s != "" && strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789.-*") == "" &&
		!strings.EqualFold(s, "null"):
		return s
	case isPrintable(s):
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	default:
		return strconv.Quote(s)
	}
}

func isPrintable(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) })
}
