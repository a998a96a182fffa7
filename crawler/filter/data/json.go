package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

// JSON reads one value, or several in a row. Keys are sorted, since many servers give them in any order.
func JSON(text []byte) *document.Document { return asCode("json", "{[,", text, layOutJSON) }

func layOutJSON(l *layout, text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	encoder := json.NewEncoder(l)
	encoder.SetEscapeHTML(false)
	w := jsonWriter{l, encoder}
	for {
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		l.newLine(0)
		if err := w.write(value, 0); err != nil {
			return err
		}
	}
}

type jsonWriter struct {
	*layout
	encoder *json.Encoder
}

func (w jsonWriter) write(value any, depth int) error {
	switch value := value.(type) {
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		return w.members("{}", len(keys), depth, func(i int) error {
			err := w.scalar(keys[i])
			w.WriteString(": ")
			return errors.Join(err, w.write(value[keys[i]], depth+1))
		})
	case []any:
		return w.members("[]", len(value), depth, func(i int) error { return w.write(value[i], depth+1) })
	}
	return w.scalar(value)
}

func (w jsonWriter) members(brackets string, count, depth int, member func(i int) error) error {
	w.WriteByte(brackets[0])
	for i := range count {
		if i > 0 {
			w.WriteByte(',')
		}
		w.newLine(depth + 1)
		if w.Len() > maxLayoutBytes {
			return errTooLong
		}
		if err := member(i); err != nil {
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
