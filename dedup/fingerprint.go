package dedup

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/text/swar"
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

// With returns a fingerprint that also covers some more text. It is f itself if that is blank.
func (f Fingerprint) With(text []byte) Fingerprint {
	more := fingerprint(text)
	if more == 0 {
		return f
	}
	return f.followedBy(more)
}

// WithBorders returns a fingerprint that also covers where the cells of a text's tables end,
// which its tabs show. It is f itself if there are none but those that indent a line, as in code.
func (f Fingerprint) WithBorders(text string) Fingerprint {
	var (
		cell  []byte
		inRow bool
	)
	for {
		before, after, found := strings.Cut(text, "\t")
		if !found {
			return f
		}
		lineStart := strings.LastIndexByte(before, '\n') + 1
		cell, text = append(cell[:0], before[lineStart:]...), after
		hash := fingerprint(cell)
		inRow = hash != 0 || (inRow && lineStart == 0)
		if inRow {
			f = f.followedBy(hash)
		}
	}
}

func (f Fingerprint) followedBy(next Fingerprint) Fingerprint {
	return Fingerprint(max(combine(uint64(f), uint64(next)), 1))
}

func fingerprint(text []byte) Fingerprint {
	var buf [256]byte
	if len(text) < len(buf) { // A line of ASCII is not worth setting up a Hasher.
		read, written := squeezeASCII(&buf, text)
		if read == len(text) && written > 0 {
			return Fingerprint(max(xxh3.Hash(buf[:written]), 1))
		}
	}
	var (
		hash   xxh3.Hasher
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

// squeezeASCII copies leading ASCII to buf in lower case, without white space and control characters.
//
// It takes eight bytes at a time, which is nearly twice as fast as a plain loop; see BenchmarkFingerprint.
// Each byte is written after the visible ones before it, so the next overwrites one that is not visible.
func squeezeASCII(buf *[256]byte, text []byte) (read, written int) {
	var n uint8
	for read < len(text) && n < 248 {
		eight, size := swar.Load(text, read), 8
		if eight&swar.Highs != 0 || read+8 > len(text) {
			size = min(swar.Leading(^eight), len(text)-read)
			eight &= 1<<(8*size) - 1
		}
		visible := swar.InRange(eight, '!', '~') >> 7 // 1 in each visible byte
		eight |= swar.InRange(eight, 'A', 'Z') >> 2   // sets 0x20 in capitals, which makes them small
		ends := visible * swar.Ones                   // each byte counts the visible ones up to it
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

func removeSpaces(b []byte) []byte {
	out := b[:0]
	for _, c := range b {
		if c != ' ' {
			out = append(out, c)
		}
	}
	return out
}
