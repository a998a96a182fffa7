package language

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/text/lexicon"
	"github.com/tiercel-crawler/tiercel/internal/text/words"
)

func TestCode(t *testing.T) {
	for tag, want := range map[string]string{"de-AT": "de", "EN_us": "en", "nb": "no", "fil": "fil", "": "", "x-default": "", "{{lang}}": "", "e.n": "", "und": ""} {
		if got := Code(tag); got != want {
			t.Errorf("%q: got %q, want %q", tag, got, want)
		}
	}
}

func TestGuess(t *testing.T) {
	const german = "Der Vertrag wird von den Mietern mit einer Frist von drei Monaten gekündigt, wenn sie es wollen."
	stopWords := NewStopWords()
	for _, test := range []struct{ text, declared, want string }{
		{german, "", "de"},
		{german, "en", "de"},
		{"The heron waits by the weir, and it will be there for a while.", "de", "en"},
		{"Comment installer le paquet sur une machine qui n'a pas de réseau ?", "", "fr"},
		{"Как установить пакет, если на машине нет сети и он не собран?", "", "ru"},
		{"Det er ikke til at se, om han har den med.", "no", "no"}, // nearly the same in Danish
		{"Preise 2026", "de", "de"},
		{"x = y + 1", "", ""},
		{"これは the end of a 設定ですこれは設定ですこれは設定ですこれは設定です", "ja", "ja"},
	} {
		if got := stopWords.Guess(test.text, test.declared); got != test.want {
			t.Errorf("%q, declared as %q: got %q, want %q", test.text, test.declared, got, test.want)
		}
	}
}

func TestFormsOfAWordShareAStem(t *testing.T) {
	for _, test := range []struct {
		language, a, b string
		want           bool
	}{
		{"en", "Deploying", "deploy", true},
		{"de", "Verträge", "Vertrag", true},
		{"es", "configuración", "configuraciones", true},
		{"es", "canción", "CANCION", true},
		{"fr", "installée", "installer", true},
		{"ru", "новый", "новая", true},
		{"de", "deploying", "deploy", false},
		{"pl", "Łódź", "lodz", true},
	} {
		shared := slices.ContainsFunc(Stems(test.language, test.a), func(stem string) bool {
			return slices.Contains(Stems(test.language, test.b), stem)
		})
		if shared != test.want {
			t.Errorf("%s: %q and %q", test.language, Stems(test.language, test.a), Stems(test.language, test.b))
		}
	}
}

// Crawled text may put any word under any language.
func FuzzStems(f *testing.F) {
	for _, word := range []string{"İstanbul'da", "والكتاب", "மரங்கள்", "n-athair", "ﷺ", "é", "代"} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, word := range words.Searchable(text) {
			for _, language := range append(lexicon.Languages(), "ga", "ta") {
				for _, stem := range Stems(language, word) {
					if stem == "" || strings.ContainsAny(stem, " .\"") || !utf8.ValidString(stem) {
						t.Errorf("%s: %q has the stem %q", language, word, stem)
					}
				}
			}
		}
	})
}
