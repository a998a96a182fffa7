package data

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

// CSV reads a table whose fields are separated by commas, semicolons, tabs or bars.
func CSV(text []byte) *document.Document {
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if first, rest, _ := bytes.Cut(text, []byte("\n")); len(first) == len("sep=;") && bytes.HasPrefix(first, []byte("sep=")) {
		text = rest // Excel's hint
	}
	var b document.Builder
	separator := separatorOf(text)
	if hasTooManyValues(text, string(separator)+"\n") || writeTable(&b, newCSVReader(text, separator)) != nil {
		return verbatim("csv", text)
	}
	return b.Document()
}

func newCSVReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// separatorOf returns the separator that gives the most records the same number of fields.
// The comma comes last, since it also stands in text and in numbers.
func separatorOf(text []byte) rune {
	const sampleRecords = 50
	best, bestScore := ',', 0
	for _, separator := range "\t;|," {
		reader, recordsOfWidth := newCSVReader(text[:min(len(text), 1<<20)], separator), map[int]int{}
		for range sampleRecords {
			record, err := reader.Read()
			if err != nil {
				break
			}
			if recordsOfWidth[len(record)]++; len(record) > 1 && recordsOfWidth[len(record)] > bestScore {
				best, bestScore = separator, recordsOfWidth[len(record)]
			}
		}
	}
	return best
}

func writeTable(b *document.Builder, reader *csv.Reader) error {
	rows, width := 0, 0
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for len(record) > 0 && strings.TrimSpace(record[len(record)-1]) == "" {
			record = record[:len(record)-1]
		}
		switch width = max(width, len(record)); {
		case len(record) == 0:
		case (rows+1)*width > maxValues:
			return errTooLong
		case width == 1: // a title above the header, or a plain list
			b.Text(record[0])
			b.BlockBreak()
		default:
			if rows++; rows == 1 {
				b.Start(document.Table)
			}
			writeRow(b, record, rows == 1)
		}
	}
}

func writeRow(b *document.Builder, record []string, isHeader bool) {
	b.Start(document.Row)
	for _, field := range record {
		b.StartCell(document.Cell{Header: isHeader})
		b.Text(field)
		b.End()
	}
	b.End()
}
