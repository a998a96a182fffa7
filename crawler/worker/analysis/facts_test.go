package analysis

import (
	"strings"
	"testing"
)

func TestCountWords(t *testing.T) {
	for text, want := range map[string]int{"": 0, "It's a well-known\tfact — 42\u00a0times.\n": 6, "猫が好き and tea": 6} {
		if got := countWords(text); got != want {
			t.Errorf("%q has %d words, want %d", text, got, want)
		}
	}
}

func TestCountWordsAtEveryOffset(t *testing.T) {
	for indent := range 17 {
		text := strings.Repeat(" ", indent) + "a (b) ---------x--------- ---------------- internationalisation é-é -- z"
		if got := countWords(text); got != 6 {
			t.Errorf("%q has %d words, want 6", text, got)
		}
	}
}
