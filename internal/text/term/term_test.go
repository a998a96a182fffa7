package term

import (
	"math"
	"testing"
	"time"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"Grüße, 世界, שלום":      "Grüße, 世界, שלום",
		"👩\u200d🔬":             "👩\u200d🔬",
		"a\tb\r\nc":            "a b  c",
		"\x1b[2Jwiped":         "\ufffd[2Jwiped",
		"\x1b]0;title\a":       "\ufffd]0;title\ufffd",
		"\u009b31m\x7f\b\x00":  "\ufffd31m\ufffd\ufffd\ufffd",
		"\x9b31m":              "\ufffd31m",
		"a\u202egpj.exe\u2066": "a\ufffdgpj.exe\ufffd",
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNumber(t *testing.T) {
	for n, want := range map[int64]string{
		0: "0", 999: "999", 1000: "1,000", 123456: "123,456", 1234567: "1,234,567",
		-999: "-999", -1000: "-1,000", -123456: "-123,456", math.MinInt64: "-9,223,372,036,854,775,808",
	} {
		if got := Number(n); got != want {
			t.Errorf("Number(%d) = %q, want %q", n, got, want)
		}
	}
}

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 classes", 1: "1 class", 2: "2 classes", 1001: "1,001 classes"} {
		if got := Count(n, "class", "classes"); got != want {
			t.Errorf("Count(%d) = %q, want %q", n, got, want)
		}
	}
}

func TestSpan(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0:                       "0ms",
		1500 * time.Microsecond: "1.5ms",
		250 * time.Millisecond:  "250ms",
		time.Second:             "1s",
		4240 * time.Millisecond: "4.2s",
		9990 * time.Millisecond: "10s",
		119 * time.Second:       "119s",
		2 * time.Minute:         "2m",
		90 * time.Minute:        "90m",
		2 * time.Hour:           "2h",
		47 * time.Hour:          "47h",
		60 * time.Hour:          "2.5d",
		365 * 24 * time.Hour:    "365d",
	} {
		if got := Span(d); got != want {
			t.Errorf("Span(%v) = %q, want %q", d, got, want)
		}
	}
}
