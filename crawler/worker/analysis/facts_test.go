package analysis

import (
	"strings"
	"testing"
)

func TestIsHreflang(t *testing.T) {
	for codes, want := range map[string]bool{
		"en de-AT EN-gb x-default zh-Hant zh-Hans-CN es-419 fil uk he iw no": true,
		"english eng en_US en-UK en-EU us-en gb jp en- -US en-GB-x x de-deu": false,
	} {
		for code := range strings.FieldsSeq(codes) {
			if isHreflang(code) != want {
				t.Errorf("isHreflang(%q) is %t", code, !want)
			}
		}
	}
}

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
