package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

// JSON reads one value, or several in a row. Keys are sorted, since many servers give them in any order.
func JSON(text []byte) *document.Document { return asCode("json", "{[,", text, layOutJSON) }

func layOutJSON(l *layout, text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	encoder := json.NewEncoder(l)
	encoder.SetEscapeHTML(false)
	w := jsonWriter{l, encoder}
	for {
		// Decoding it whole checks the syntax and the depth, which tokens do not.
		var whole json.RawMessage
		if err := decoder.Decode(&whole); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		tokens := json.NewDecoder(bytes.NewReader(whole))
		tokens.UseNumber()
		value, err := readValue(tokens)
		if err != nil {
			return err
		}
		l.newLine(0)
		if err := w.write(value, 0); err != nil {
			return err
		}
	}
}

// An object is no map, since a key may repeat.
type object []member

type member struct {
	key   string
	value any
}

// readValue returns an object, a []any or a scalar.
func readValue(tokens *json.Decoder) (any, error) {
	first, err := tokens.Token()
	_, isBracket := first.(json.Delim)
	if !isBracket {
		return first, err
	}
	var items []any
	for tokens.More() {
		item, err := readValue(tokens)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err = tokens.Token() // the closing bracket
	if first == json.Delim('[') {
		return items, err
	}
	var members object
	for pair := range slices.Chunk(items, 2) {
		key, _ := pair[0].(string) // The syntax allows nothing else.
		members = append(members, member{key, pair[1]})
	}
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	return members, err
}

type jsonWriter struct {
	*layout
	encoder *json.Encoder
}

func (w jsonWriter) write(value any, depth int) error {
	switch value := value.(type) {
	case object:
		return w.members("{}", len(value), depth, func(i int) error {
			err := w.scalar(value[i].key)
			w.WriteString(": ")
			return errors.Join(err, w.write(value[i].value, depth+1))
		})
	case []any:
		return w.members("[]", len(value), depth, func(i int) error { return w.write(value[i], depth+1) })
	}
	return w.scalar(value)
}

func (w jsonWriter) members(brackets string, count, depth int, writeMember func(i int) error) error {
	w.WriteByte(brackets[0])
	for i := range count {
		if i > 0 {
			w.WriteByte(',')
		}
		w.newLine(depth + 1)
		if w.Len() > maxLayoutBytes {
			return errTooLong
		}
		if err := writeMember(i); err != nil {
			return err
		}
	}
	if count > 0 {
		w.newLine(depth)
	}
	return w.WriteByte(brackets[1])
}

func (w jsonWriter) scalar(value any) error {
	if err := w.encoder.Encode(value); err != nil {
		return err
	}
	w.Truncate(w.Len() - len("\n"))
	return nil
}
