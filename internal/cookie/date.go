package cookie

import (
	"strconv"
	"strings"
	"time"
)

// parseDate follows RFC 6265, 5.1.1: a time, a day, a month and a year, in
// any order and among any other words. net/http knows only two layouts. It
// returns the zero time if text is no date.
func parseDate(text string) time.Time {
	const none = -1
	var (
		clock     []int
		month     time.Month
		day, year = none, none
	)
	for token := range strings.FieldsFuncSeq(text, isDateDelimiter) {
		number, digits := leadingNumber(token)
		switch {
		case clock == nil && parseClock(token) != nil:
			clock = parseClock(token)
		case day == none && 1 <= digits && digits <= 2:
			day = number
		case month == 0 && parseMonth(token) != 0:
			month = parseMonth(token)
		case year == none && 2 <= digits && digits <= 4:
			year = number
		}
	}
	hasDate := day != none && month != 0 && year != none
	if !hasDate || clock == nil {
		return time.Time{}
	}
	if year < 70 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	date := time.Date(year, month, day, clock[0], clock[1], clock[2], 0, time.UTC)
	isDay := year >= 1601 && date.Day() == day
	isTime := clock[0] <= 23 && clock[1] <= 59 && clock[2] <= 59
	if !isDay || !isTime {
		return time.Time{}
	}
	return date
}

func isDateDelimiter(r rune) bool {
	return strings.ContainsRune("\t !\"#$%&'()*+,-./;<=>?@[\\]^_`{|}~", r)
}

func leadingNumber(token string) (number, digits int) {
	digits = len(token) - len(strings.TrimLeft(token, "0123456789"))
	number, _ = strconv.Atoi(token[:digits]) // callers check the number of digits
	return number, digits
}

// parseClock returns the hour, minute and second with which a token begins, or nil.
func parseClock(token string) []int {
	fields := strings.SplitN(token, ":", 3)
	if len(fields) < 3 {
		return nil
	}
	clock := make([]int, len(fields))
	for i, field := range fields {
		number, digits := leadingNumber(field)
		hasStrayText := i < 2 && digits < len(field) // only the seconds may be followed by some
		if digits < 1 || digits > 2 || hasStrayText {
			return nil
		}
		clock[i] = number
	}
	return clock
}

// parseMonth returns the month with whose first three letters a token begins, or 0.
func parseMonth(token string) time.Month {
	date, err := time.Parse("Jan", token[:min(len(token), 3)])
	if err != nil {
		return 0
	}
	return date.Month()
}
