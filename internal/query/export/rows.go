package export

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

// Layout is a way of writing rows.
type Layout uint8

// The layouts.
const (
	Table Layout = iota // aligned, for people
	CSV
	JSONLines
)

// rows yields values that are nil, int64, float64, string or []byte.
type rows = iter.Seq2[[]any, error]

// Query writes the result of a user's statement, and returns the number of rows.
func (e Exporter) Query(ctx context.Context, out io.Writer, statement string, layout Layout) (count int, err error) {
	err = e.DB.UserSQL(ctx, statement, func(columns []string, result rows) error {
		count, err = e.WriteRows(out, layout, columns, result)
		return err
	})
	return count, err
}

// WriteRows writes rows whose values are nil, int64, float64, string or []byte, and returns their number.
func (e Exporter) WriteRows(out io.Writer, layout Layout, columns []string, result rows) (count int, err error) {
	counted := func(yield func([]any, error) bool) {
		for row, err := range result {
			if count++; !yield(row, err) {
				return
			}
		}
	}
	switch layout {
	case CSV:
		err = e.writeCSV(out, columns, counted)
	case JSONLines:
		err = writeJSONLines(out, columns, counted)
	default:
		err = writeTable(out, columns, counted)
	}
	return count, err
}

// plain returns a value as text. NULL is empty.
func plain(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []byte:
		return hex.EncodeToString(value)
	case float64:
		size := math.Abs(value)
		if size >= 1e-6 && size < 1e21 {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return fmt.Sprint(value)
}

func writeJSONLines(out io.Writer, columns []string, result rows) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	put := func(value any, after byte) error {
		if err := encoder.Encode(jsonValue(value)); err != nil {
			return err
		}
		line.Bytes()[line.Len()-1] = after // in place of the encoder's line break
		return nil
	}
	keys := distinct(columns)
	for row, err := range result {
		if err != nil {
			return err
		}
		line.Reset()
		line.WriteByte('{')
		for i, value := range row {
			if err := put(keys[i], ':'); err != nil {
				return err
			}
			if err := put(value, ','); err != nil {
				return err
			}
		}
		line.Truncate(line.Len() - 1)
		line.WriteString("}\n")
		if _, err := out.Write(term.SafeJSON(line.Bytes())); err != nil {
			return err
		}
	}
	return nil
}

func jsonValue(value any) any {
	if number, ok := value.(float64); ok && math.IsInf(number, 0) {
		return nil // JSON has no infinity
	}
	if blob, ok := value.([]byte); ok {
		return plain(blob)
	}
	return value
}

// distinct numbers repeated names, since readers of JSON keep only one of equal keys.
func distinct(names []string) []string {
	var keys []string
	for _, name := range names {
		key := name
		for n := 2; slices.Contains(keys, key); n++ {
			key = name + "_" + strconv.Itoa(n)
		}
		keys = append(keys, key)
	}
	return keys
}

// writeCSV does not use encoding/csv, which cannot be made to quote all text
// and so leaves a spreadsheet that also splits at semicolons to find formulas.
func (e Exporter) writeCSV(out io.Writer, columns []string, result rows) error {
	const (
		byteOrderMark = "\uFEFF" // without it, Excel does not read UTF-8
		excelCellSize = 32767
	)
	cells := make([]string, len(columns))
	for i, name := range columns {
		cells[i] = csvText(name)
		if !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }) {
			cells[i] = name // so that a reader that keeps the mark does not take it for text before a quote
		}
	}
	header := byteOrderMark + strings.Join(cells, ",") + "\r\n" // held back, in case the query fails at once
	long := 0
	for row, err := range result {
		if err != nil {
			return err
		}
		for i, value := range row {
			cells[i] = csvCell(value)
			text, _ := value.(string)
			if len(text) > excelCellSize && len(utf16.Encode([]rune(text))) > excelCellSize {
				long++
			}
		}
		line := strings.Join(cells, ",")
		if line == "" {
			line = `""` // readers skip an empty line
		}
		if _, err := io.WriteString(out, header+line+"\r\n"); err != nil {
			return err
		}
		header = ""
	}
	if long > 0 {
		e.Log.Warn(fmt.Sprintf("%s more than the %s characters that Excel can show; for Excel, shorten them with substr() in `tiercel sql`",
			term.Count(long, "cell has", "cells have"), term.Number(excelCellSize)))
	}
	_, err := io.WriteString(out, header)
	return err
}

func csvCell(value any) string {
	if text, ok := value.(string); ok {
		return csvText(text)
	}
	return plain(jsonValue(value))
}

// csvText quotes text, with an apostrophe before any that could start a formula.
func csvText(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
	visible := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	if strings.IndexAny(visible, "=+-@＝＋－＠") == 0 || strings.IndexAny(text, "\t\n") == 0 {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
