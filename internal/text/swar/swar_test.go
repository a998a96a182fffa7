package swar_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/tiercel-crawler/tiercel/internal/text/swar"
)

func TestEveryByteInEveryPlace(t *testing.T) {
	for c := range rune(256) {
		for at := range 8 {
			text := []byte(strings.Repeat("a", 8))
			text[at] = byte(c)
			check := func(name string, passed uint64, want bool) {
				if got := swar.Leading(passed); want && got != 8 || !want && got != at {
					t.Fatalf("%s passes %d bytes of %q", name, got, text)
				}
			}
			eight := swar.Load(text, 0)
			check("Alphanumeric", swar.Alphanumeric(eight), c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)))
			check("Plain", swar.Plain(eight, false), ' ' <= c && c <= '~')
		}
	}
}

func TestPlainStopsAtASecondSpace(t *testing.T) {
	for text, want := range map[string]int{"a b  c": 4, " a": 0, "a b": 3} {
		if got := swar.Leading(swar.Plain(swar.Load([]byte(text), 0), true)); got != want {
			t.Errorf("%d bytes of %q are plain, want %d", got, text, want)
		}
	}
}
