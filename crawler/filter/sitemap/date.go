package sitemap

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const maxDateBytes = 80

// parseDate reads the W3C and RFC 822 forms, and the usual departures from them.
// A time without a zone is in UTC. It returns the zero time for anything else,
// and for the dates around 1970 and before that generators write for "unknown".
func parseDate(text string) time.Time {
	if len(text) > maxDateBytes {
		return time.Time{}
	}
	date, err := time.Parse(time.RFC3339, text)
	if err != nil {
		date = parseLooseDate(strings.ToUpper(text))
	}
	date = date.UTC()
	if date.Year() <= 1970 || date.Year() > 9999 {
		return time.Time{}
	}
	return date
}

func parseLooseDate(text string) time.Time {
	text, _, _ = strings.Cut(text, "(") // a comment, such as the zone's name
	text, offset := cutZone(strings.TrimSpace(text))
	layouts := []string{"2006-1-2", "2006-1", "2006", "2006/1/2", "20060102"}
	if strings.ContainsFunc(text, func(r rune) bool { return r != 'T' && unicode.IsLetter(r) }) {
		text, layouts = tidyWords(text), []string{"2 Jan 2006", "2 Jan 06", "Jan 2 2006", "2006 1 2"}
	} else {
		text = strings.Replace(text, "T", " ", 1)
	}
	for _, day := range layouts {
		for _, clock := range []string{"", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", " 150405"} {
			if date, err := time.Parse(day+clock, text); err == nil {
				return date.Add(-offset)
			}
		}
	}
	return time.Time{}
}

// tidyWords drops the weekday, in whatever language, and shortens the month to three letters.
func tidyWords(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '-' || unicode.IsSpace(r) })
	isWord := func(s string) bool { return !unicode.IsDigit(rune(s[0])) }
	// A first word is the month only if no other word is.
	if len(words) > 2 && isWord(words[0]) && slices.ContainsFunc(words[1:3], isWord) {
		words = words[1:]
	}
	for i, word := range words {
		if isWord(word) {
			words[i] = word[:min(len(word), 3)]
		}
	}
	return strings.Join(words, " ")
}

// cutZone removes a final zone: a name, an offset, or both as in GMT+2.
func cutZone(text string) (string, time.Duration) {
	text, offset, numeric := cutOffset(text)
	text, name := cutZoneName(strings.TrimSpace(text))
	if !numeric {
		offset = zoneOffset(name)
	}
	return text, offset
}

// cutOffset removes a final +2, +02, +0200 or +02:00.
func cutOffset(text string) (rest string, offset time.Duration, found bool) {
	sign := strings.LastIndexAny(text, "+-")
	if sign <= 0 {
		return text, 0, false
	}
	rest, clock := text[:sign], text[sign+1:]
	// A minus sign is part of the date unless a time, or a whole date, comes before it.
	afterDate := strings.Count(rest, "-") == 2 && len(clock) == len("05:00")
	if text[sign] == '-' && !afterDate && !strings.Contains(rest, ":") {
		return text, 0, false
	}
	clock = strings.Replace(clock, ":", "", 1)
	number, err := strconv.Atoi(text[sign:sign+1] + clock)
	if err != nil || len(clock) > 4 {
		return text, 0, false
	}
	if len(clock) <= 2 {
		number *= 100
	}
	return rest, time.Duration(number/100)*time.Hour + time.Duration(number%100)*time.Minute, true
}

func cutZoneName(text string) (rest, name string) {
	rest = strings.TrimRightFunc(text, unicode.IsLetter)
	name = text[len(rest):]
	if name == "AM" || name == "PM" {
		return text, ""
	}
	return strings.TrimSpace(rest), name
}

// zoneOffset knows RFC 822's zones and a few others; time.Parse takes all but the
// local one for UTC. So does this for those that are unknown or ambiguous.
func zoneOffset(name string) time.Duration {
	switch name {
	case "PST":
		return -8 * time.Hour
	case "MST", "PDT":
		return -7 * time.Hour
	case "CST", "MDT":
		return -6 * time.Hour
	case "EST", "CDT":
		return -5 * time.Hour
	case "EDT":
		return -4 * time.Hour
	case "CET", "BST":
		return time.Hour
	case "CEST", "EET":
		return 2 * time.Hour
	case "EEST", "MSK":
		return 3 * time.Hour
	case "JST", "KST":
		return 9 * time.Hour
	case "AEST":
		return 10 * time.Hour
	case "AEDT":
		return 11 * time.Hour
	}
	return 0
}
