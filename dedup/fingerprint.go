package dedup

import (
	"fmt"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// A Fingerprint identifies a text, whatever its white space, letter case and
// Unicode form. The zero value stands for no text.
type Fingerprint uint64

// String returns 16 hex digits.
func (f Fingerprint) String() string { return fmt.Sprintf("%016x", uint64(f)) }

// FingerprintOf returns the fingerprint of UTF-8 text. It is zero only if the
// text holds nothing but white space and invisible characters.
func FingerprintOf[T string | []byte](text T) Fingerprint {
	return fingerprint([]byte(text))
}

func fingerprint(text []byte) Fingerprint {
	var (
		hash   xxh3.Hasher
		buf    [1024]byte
		folder folder
		size   int
	)
	write := func(folded []byte) {
		size += len(folded)
		_, _ = hash.Write(folded) // never fails
	}
	for i := 0; i < len(text); {
		if text[i] < utf8.RuneSelf {
			read, written := squeezeASCII(&buf, text[i:])
			write(buf[:written])
			i += read
			continue
		}
		folded, next := folder.foldRun(text, i)
		write(removeSpaces(folded))
		i = next
	}
	if size == 0 {
		return 0
	}
	return Fingerprint(max(hash.Sum64(), 1))
}

// squeezeASCII copies leading ASCII to buf in lower case, without white space
// and control characters. It does not branch on them: they come too irregularly.
func squeezeASCII(buf *[1024]byte, text []byte) (read, written int) {
	text = text[:min(len(text), len(buf))]
	var n uint
	for i, c := range text {
		if c >= utf8.RuneSelf {
			return i, int(n)
		}
		buf[n%uint(len(buf))] = c | bit(c-'A' < 26)<<5
		n += uint(bit(c-'!' <= '~'-'!'))
	}
	return len(text), int(n)
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

func removeSpaces(b []byte) []byte {
	out := b[:0]
	for _, c := range b {
		if c != ' ' {
			out = append(out, c)
		}
	}
	return out
}
