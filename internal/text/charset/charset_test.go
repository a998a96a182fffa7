package charset

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

func TestUnicodeFormsAreRecognised(t *testing.T) {
	for _, text := range []string{"a.test\n", "http://a.test/é;日本の店😀\n", strings.Repeat("http://a.test/;Магазин\n", 99)} {
		for _, e := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM,
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
			unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
			utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
		} {
			saved, err := e.NewEncoder().Bytes([]byte(text))
			if err != nil {
				t.Fatal(err)
			}
			got, _, err := transform.Bytes(Decoder(saved[:min(len(saved), 1024)], encoding.Nop), saved)
			if err != nil || string(got) != text {
				t.Errorf("%v: got %.40q and %v, want %.40q", e, got, err, text)
			}
		}
	}
}

func TestStringReadsWindows1252(t *testing.T) {
	for _, saved := range []string{"café €", "caf\xe9 \x80"} {
		if got := String([]byte(saved)); got != "café €" {
			t.Errorf("String(%q) = %q", saved, got)
		}
	}
}
