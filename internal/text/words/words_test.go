package words

import (
	"iter"
	"strings"
	"testing"
)

func joined(t *testing.T, text string, split func(string) iter.Seq2[int, string]) string {
	t.Helper()
	var all []string
	for start, word := range split(text) {
		if !strings.HasPrefix(text[start:], word) {
			t.Errorf("%q is not at %d in %q", word, start, text)
		}
		all = append(all, word)
	}
	return strings.Join(all, "|")
}

func TestAll(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "",
		" it's foo_bar, 3.5 ":   "it|s|foo|bar|3|5",
		"cafe\u0301 हिन्दी":     "cafe\u0301|हिन्दी",
		"hy\u00adphen a\u200bb": "hy\u00adphen|a|b",
		"Apache模块v2":            "Apache|模|块|v2",
		"패키지를 설치":               "패키지를|설치",
		"\u0301 x\xffy":         "x|y",
	} {
		if got := joined(t, text, All); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSearchableSplitsKoreanSyllables(t *testing.T) {
	const decomposed = "\u1112\u1161\u11ab"
	if got, want := joined(t, "apt를 설치 "+decomposed+decomposed, Searchable), "apt|를|설|치|"+decomposed+"|"+decomposed; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFold(t *testing.T) {
	for word, want := range map[string]string{
		"CAFFÈ": "caffe", "Łódź": "lodz", "Straße": "strasse", "ΟΔΌΣ": "οδοσ", "ＦＵＬＬ": "full", "ﬁne": "fine",
		"hy\u00adphen": "hyphen", "½": "12", "हिन्दी": "हिन्दी",
	} {
		if got := Fold(word); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
