package data

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

// XML gives each element a line, with its attributes sorted. Comments, which
// often say when the file was made, are left out.
func XML(text []byte) *document.Document { return asCode("xml", "=", text, layOutXML) }

func layOutXML(l *layout, text []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	w := xmlWriter{layout: l, escaper: strings.NewReplacer("&", "&amp;", "<", "&lt;")}
	for l.Len() <= maxLayoutBytes {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.CharData:
			w.text = append(w.text, token...)
		case xml.StartElement:
			w.start(token)
		case xml.EndElement:
			w.end(token)
		}
		if errors.Is(err, io.EOF) {
			w.flush(true)
			return nil
		} else if err != nil {
			return err
		}
	}
	return errTooLong
}

type xmlWriter struct {
	*layout
	escaper *strings.Replacer
	text    []byte // since the last tag
	depth   int
	inLeaf  bool // the last tag was a start tag
}

func (w *xmlWriter) start(element xml.StartElement) {
	w.flush(true)
	tag := []string{nameOf(element.Name)}
	for _, a := range element.Attr {
		tag = append(tag, fmt.Sprintf(`%s="%s"`, nameOf(a.Name), strings.ReplaceAll(w.escape(a.Value), `"`, "&quot;")))
	}
	slices.Sort(tag[1:])
	w.newLine(w.depth)
	w.WriteString("<" + strings.Join(tag, " ") + ">")
	w.depth, w.inLeaf = w.depth+1, true
}

func (w *xmlWriter) end(element xml.EndElement) {
	w.flush(!w.inLeaf)
	w.depth--
	if !w.inLeaf {
		w.newLine(w.depth)
	}
	w.WriteString("</" + nameOf(element.Name) + ">")
	w.inLeaf = false
}

func (w *xmlWriter) flush(onOwnLine bool) {
	text := w.escape(string(w.text))
	w.text = w.text[:0]
	if text != "" && onOwnLine {
		w.newLine(w.depth)
	}
	w.WriteString(text)
}

func (w *xmlWriter) escape(text string) string {
	return w.escaper.Replace(strings.Join(strings.Fields(text), " "))
}

func nameOf(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}
