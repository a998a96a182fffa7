package dedup

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"
)

// A Fingerprint identifies a text, whatever its white space, letter case and
// Unicode form. The zero value stands for no text.
type Fingerprint uint64

// String returns 16 hex digits.
func (f Fingerprint) String() string { return fmt.Sprintf("%016x", uint64(f)) }

// FingerprintOf returns the fingerprint of UTF-8 text. It is zero only if the
// text holds nothing but white space and invisible characters.
func FingerprintOf(text []byte) Fingerprint {
	var (
		hash  xxh3.Hasher
		buf   [4096]byte
		empty = true
	)
	for len(text) > 0 {
		var folded []byte
		folded, text = foldSome(buf[:], text)
		empty = empty && len(folded) == 0
		_, _ = hash.Write(folded) // never fails
	}
	if empty {
		return 0
	}
	return Fingerprint(max(hash.Sum64(), 1))
}

func foldSome(buf, text []byte) (folded, rest []byte) {
	out := buf[:0]
	for _, r := range norm.NFKD.String(string(text)) {
		if !unicode.IsSpace(r) {
			out = utf8.AppendRune(out, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return out, nil
}
