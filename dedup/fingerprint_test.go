package dedup_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/tiercel-crawler/tiercel/dedup"
)

// Stored crawls hold these values: if one changes, raise visit.AnalysisVersion.
func TestFingerprintsArePinned(t *testing.T) {
	for text, want := range map[string]string{
		" \t\u00a0\u200b\u00ad\u3000":       "0000000000000000",
		"The quick brown fox.":              "5a38e2164cce5a86",
		"Größe İstanbul ΟΔΟΣ 한국어 日本語が":      "029a960f25093fbd",
		strings.Repeat("Long text, ", 1000): "c7c0ecb039de1b17",
	} {
		if got := dedup.FingerprintOf(text).String(); got != want {
			t.Errorf("%.30q: got %s, want %s", text, got, want)
		}
	}
}

func TestFingerprintIgnoresSpaceCaseAndForm(t *testing.T) {
	for _, text := range []string{"Straße in İstanbul, ılık", "οδός ᾳ ΐ", "ǆ ﬁn ｆｕｌｌ", "Việt ệ", "Йод и ёж", "한국어 がぎ"} {
		for name, form := range map[string]string{
			"upper":     cases.Upper(language.Und).String(text),
			"Turkish":   cases.Upper(language.Turkish).String(text),
			"lower":     cases.Lower(language.Und).String(text),
			"NFD":       norm.NFD.String(text),
			"NFKC":      norm.NFKC.String(text),
			"no spaces": strings.ReplaceAll(text, " ", ""),
			"spaced":    strings.Join(strings.Split(text, ""), "\u2003\n"),
		} {
			if dedup.FingerprintOf([]byte(form)) != dedup.FingerprintOf(text) {
				t.Errorf("%q, %s: %q has another fingerprint", text, name, form)
			}
		}
	}
}

func TestFingerprintTellsTextsApart(t *testing.T) {
	seen := map[dedup.Fingerprint]string{0: ""}
	for _, text := range []string{"cafe", "café", "cafe.", "1.5", "15", "a+b", "a-b", "か", "が", "\xff"} {
		fingerprint := dedup.FingerprintOf(text)
		if other, found := seen[fingerprint]; found {
			t.Errorf("%q and %q have one fingerprint", text, other)
		}
		seen[fingerprint] = text
	}
}

// plainFingerprint is the definition, without the fast paths.
func plainFingerprint(text string) dedup.Fingerprint {
	folded := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector) || r == '\u034f' {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(text))
	if folded == "" {
		return 0
	}
	folded = strings.NewReplacer("ß", "ss", "i\u0307", "i").Replace(folded)
	return dedup.Fingerprint(xxh3.HashString(folded))
}

func TestFastPathsMatchTheDefinition(t *testing.T) {
	check := func(text string) {
		if got, want := dedup.FingerprintOf(text), plainFingerprint(text); got != want {
			t.Fatalf("%+q: got %s, want %s", text, got, want)
		}
	}
	for r := range rune(0x10000) {
		if isArabic := strings.ContainsFunc(norm.NFKD.String(string(r)), func(r rune) bool { return 0x0600 <= r && r < 0x0700 }); !isArabic {
			check(string(r))
		}
	}
	alphabet := []rune("aZ@[`{~ \n\x00\x7f09éệ\u0301\u0323я한")
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		text := make([]rune, rng.IntN(600)*rng.IntN(20))
		used := 1 + rng.IntN(len(alphabet))
		for i := range text {
			text[i] = alphabet[rng.IntN(used)]
		}
		check(string(text))
	}
}

func TestFingerprintIgnoresHowArabicAndPersianAreTyped(t *testing.T) {
	for _, pair := range [][2]string{
		{"کتابخانه ملی", "كتابخانه ملي"},
		{"می\u200cخواهم ۱۴۰۲", "می خواهم 1402"},
		{"أحمد إلى المكتبة", "احمد الي المكتبه"},
		{"كتـــاب ٢٠", "كتاب 20"},
	} {
		if dedup.FingerprintOf(pair[0]) != dedup.FingerprintOf(pair[1]) {
			t.Errorf("%q and %q have different fingerprints", pair[0], pair[1])
		}
	}
}

func textsInScripts() map[string][]byte {
	return map[string][]byte{
		"English":  []byte(madeUpText(1, 5000)),
		"Russian":  []byte(strings.Repeat("Пустельга зависает над полем, высматривая мышей. ", 400)),
		"Japanese": []byte(strings.Repeat("チョウゲンボウは草原の上で止まったまま、ねずみを探します。\n", 400)),
		"Korean":   []byte(strings.Repeat("황조롱이는 들판 위에 멈춰 서서 쥐를 찾는다. ", 600)),
	}
}

func BenchmarkFingerprint(b *testing.B) {
	for name, text := range textsInScripts() {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				dedup.FingerprintOf(text)
			}
		})
	}
}
