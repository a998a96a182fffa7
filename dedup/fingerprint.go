package dedup

import (
	"encoding/binary"
	"fmt"
	"math/bits"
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
		buf    [256]byte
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
func squeezeASCII(buf *[256]byte, text []byte) (read, written int) {
	var n uint8
	for read < len(text) && n < 248 {
		eight, size := load(text, read), 8
		if eight&highs != 0 || read+8 > len(text) {
			size = min(bits.TrailingZeros64(eight&highs)/8, len(text)-read)
			eight &= 1<<(8*size) - 1
		}
		visible := inRange(eight, '!', '~') >> 7
		eight |= inRange(eight, 'A', 'Z') >> 2
		ends := visible * ones // each byte counts the visible ones up to it
		buf[n] = byte(eight)
		buf[n+byte(ends)] = byte(eight >> 8)
		buf[n+byte(ends>>8)] = byte(eight >> 16)
		buf[n+byte(ends>>16)] = byte(eight >> 24)
		buf[n+byte(ends>>24)] = byte(eight >> 32)
		buf[n+byte(ends>>32)] = byte(eight >> 40)
		buf[n+byte(ends>>40)] = byte(eight >> 48)
		buf[n+byte(ends>>48)] = byte(eight >> 56)
		n += byte(ends >> 56)
		if size < 8 {
			return read + size, int(n)
		}
		read += 8
	}
	return read, int(n)
}

// Masks for working on eight bytes at once.
const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// load returns eight bytes from text[i] on, the first lowest, padded with zeros.
func load(text []byte, i int) uint64 {
	if i+8 <= len(text) {
		return binary.LittleEndian.Uint64(text[i:])
	}
	var padded [8]byte
	copy(padded[:], text[i:])
	return binary.LittleEndian.Uint64(padded[:])
}

// inRange sets the high bit of each of eight bytes that is from lo to hi, in ASCII.
func inRange(eight, lo, hi uint64) uint64 {
	low := eight &^ highs
	return (low + (0x80-lo)*ones) &^ (low + (0x7f-hi)*ones) &^ eight & highs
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
