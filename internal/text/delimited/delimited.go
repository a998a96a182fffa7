// Package delimited finds the separator of a table that was saved as text, such as a CSV file.
package delimited

import (
	"cmp"
	"encoding/csv"
	"slices"
	"strings"
	"unicode/utf8"
)

// separators has those first that cells are least likely to hold.
const separators = "\t;|,"

// Declared reads the line sep=; with which Excel lets a file start.
func Declared(firstLine string) (separator rune, found bool) {
	rest, found := strings.CutPrefix(strings.ToLower(strings.TrimPrefix(firstLine, `"`)), "sep=")
	separator, size := utf8.DecodeRuneInString(rest)
	return separator, found && size > 0 && strings.Trim(rest[size:], `" `+separators) == ""
}

// Separators returns those that a sample's records have. The likeliest comes
// first: the one that gives the most records the same number of fields.
func Separators(sample string) []rune {
	scores := map[rune]int{}
	for _, separator := range separators {
		scores[separator] = recordsOfOneWidth(NewReader(sample, separator))
	}
	found := slices.DeleteFunc([]rune(separators), func(separator rune) bool { return scores[separator] == 0 })
	slices.SortStableFunc(found, func(a, b rune) int { return cmp.Compare(scores[b], scores[a]) })
	return found
}

func recordsOfOneWidth(reader *csv.Reader) (most int) {
	const sampleRecords = 100
	recordsOfWidth := map[int]int{}
	for range sampleRecords {
		record, err := reader.Read()
		if err != nil {
			break
		}
		if len(record) > 1 {
			recordsOfWidth[len(record)]++
			most = max(most, recordsOfWidth[len(record)])
		}
	}
	return most
}

// NewReader returns a reader that accepts rows of any width, stray quotes, and spaces after a separator.
func NewReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}
