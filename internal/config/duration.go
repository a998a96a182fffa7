package config

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// maxDuration, a century, keeps every due time within int64 nanoseconds.
	maxDuration = 36500 * day
)

var (
	errDuration     = errors.New("expected a duration such as 250ms, 30s, 5m, 1h30m, 1.5d or 2w")
	errLongDuration = errors.New("expected a duration of at most 36500d")
)

// ParseDuration reads one or more numbers, each with a unit among ms, s, m, h,
// d and w, as in "1h30m" or "1.5d". Only zero needs no unit.
func ParseDuration(text string) (time.Duration, error) {
	rest := strings.TrimSpace(text)
	if rest == "0" {
		return 0, nil
	}
	var total time.Duration
	for {
		var number, unit string
		number, rest = cutRun(rest, "0123456789.")
		unit, rest = cutRun(rest, "mshdw")
		var scale time.Duration = 1
		switch unit {
		case "d":
			unit, scale = "h", 24
		case "w":
			unit, scale = "h", 7*24
		}
		part, err := time.ParseDuration(number + unit)
		if err != nil || unit == "" {
			return 0, errDuration
		}
		if part > (maxDuration-total)/scale {
			return 0, errLongDuration
		}
		total += part * scale
		if rest == "" {
			return total, nil
		}
	}
}

// cutRun splits off the leading characters that are in set, and the spaces after them.
func cutRun(s, set string) (run, rest string) {
	rest = strings.TrimLeft(s, set)
	return s[:len(s)-len(rest)], strings.TrimLeft(rest, " ")
}

// FormatDuration writes a duration exactly, in the form that ParseDuration
// reads: "250ms", "1h30m", "24h", "30d". Days are used from two up.
func FormatDuration(d time.Duration) string {
	if d == 0 {
		return "0s"
	}
	var text string
	if d < 0 {
		text, d = "-", -d
	}
	take := func(unit time.Duration, name string) {
		if d >= unit {
			text += strconv.FormatInt(int64(d/unit), 10) + name
			d %= unit
		}
	}
	if d >= 2*day {
		take(day, "d")
	}
	take(time.Hour, "h")
	take(time.Minute, "m")
	switch {
	case d >= time.Second:
		text += formatNumber(float64(d)/float64(time.Second)) + "s"
	case d > 0:
		text += formatNumber(float64(d)/float64(time.Millisecond)) + "ms"
	}
	return text
}
