package analysis

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/text/writing"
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

func countWordsPlainly(text string) (words int) {
	inWord := false
	for _, r := range text {
		switch {
		case r <= ' ':
			inWord = false
		case r < utf8.RuneSelf && inWord: // most characters need no further look
		case writing.IsUnspaced(r):
			words, inWord = words+1, false
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && (unicode.IsLetter(r) || unicode.IsNumber(r)):
			words, inWord = words+1, true
		}
	}
	return words
}

func FuzzCountWords(f *testing.F) {
	f.Add("It's a well-known\tfact — 42\u00a0times, 猫が好き")
	f.Fuzz(func(t *testing.T, text string) { expect.Equal(t, "words", countWords(text), countWordsPlainly(text)) })
}

func BenchmarkCountWords(b *testing.B) {
	text := testweb.Prose(1, 100_000)
	for name, count := range map[string]func(string) int{"eight bytes at a time": countWords, "plainly": countWordsPlainly} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				count(text)
			}
		})
	}
}
