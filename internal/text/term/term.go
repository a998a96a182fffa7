// Package term formats values for people at a terminal.
package term

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Safe replaces the characters with which crawled text could steer a terminal
// or reorder a line. Line breaks and tabs become spaces.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t', r == '\r':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// SafeJSON escapes in JSON the characters that could steer a terminal and
// that the encoder leaves alone.
func SafeJSON(line []byte) []byte {
	steers := func(r rune) bool { return r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }
	if !bytes.ContainsFunc(line, steers) {
		return line
	}
	var escaped []byte
	for _, r := range string(line) {
		if steers(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}

// Number groups digits, as in 1,234,567.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count returns a number with its noun, as in "1 page" and "2 pages".
func Count[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
}

// Span rounds a duration to what matters, as in "4.2s", "13m" or "2.5d".
func Span(d time.Duration) string {
	const day = 24 * time.Hour
	unit, name := time.Millisecond, "ms"
	switch {
	case d >= 2*day:
		unit, name = day, "d"
	case d >= 2*time.Hour:
		unit, name = time.Hour, "h"
	case d >= 2*time.Minute:
		unit, name = time.Minute, "m"
	case d >= time.Second:
		unit, name = time.Second, "s"
	}
	value := float64(d) / float64(unit)
	if value >= 10 {
		return fmt.Sprintf("%.0f%s", value, name)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + name
}

// ShellWord quotes text if a shell would otherwise take it apart.
func ShellWord(text string) string {
	if text != "" && !strings.ContainsAny(text, " \t\"'`$&|;<>()[]{}*?!#~\\") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Rate rounds a rate to a whole number, or below 10 to two digits.
func Rate(rate float64) string {
	if rate < 10 {
		return fmt.Sprintf("%.2g", rate)
	}
	return Number(int64(math.Round(rate)))
}
