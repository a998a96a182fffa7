package symbolfont

import (
	"testing"
	"unicode/utf8"
)

func TestDecode(t *testing.T) {
	for _, test := range []struct{ font, text, want string }{
		{"Symbol", "\uf0a3 50 \uf06d", "≤ 50 μ"},
		{"Symbol", "-20 ± 1 W", "−20 ± 1 Ω"},
		{"Symbol", "\uf0f2\uf0e5\uf0d6", "∫∑√"},
		{"Symbol", "μ\t水", "μ\t水"},
		{"BCDEEE+SymbolMT", "\uf0b3", "≥"},
		{"Wingdings", "þ¨üû", "☑☐✓✗"},
		{"Wingdings", "Ÿ", "•"},
		{"Wingdings-Regular", "J", "☺"},
		{"Wingdings 2", "R£", "☑☐"},
		{"Webdings", "a", "✔"},
		{"Segoe UI Symbol", "m\uf06d", "m\uf06d"},
		{"", "m", "m"},
	} {
		if got := Decode(test.font, test.text); got != test.want {
			t.Errorf("%q in %s: got %q, want %q", test.text, test.font, got, test.want)
		}
	}
}

func TestTablesCoverEveryCode(t *testing.T) {
	for i, table := range []string{symbol, wingdings, wingdings2, wingdings3, webdings} {
		if got := utf8.RuneCountInString(table); got != 256-firstCode {
			t.Errorf("table %d has %d signs", i, got)
		}
	}
}
