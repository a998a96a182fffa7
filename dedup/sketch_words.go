package dedup

import (
	"unicode"
	"unicode/utf8"
)

// A word is a hash of a normalised word. Its lowest bit says that it has no letter.
type word uint64

func (w word) isNumber() bool { return w&1 != 0 }

// A wordReader splits text into words, normalised as for a fingerprint. In
// scripts that are written without spaces, each character is a word.
type wordReader struct {
	folder
	text    []byte
	pos     int
	pending []byte // normalised characters that precede text[pos]
}

// read fills buf with the next words and returns them; none at the end.
func (r *wordReader) read(buf []word) []word {
	const digitBit = 0x40 // clear in ASCII digits, set in letters
	var (
		n       int
		hash    uint64
		letters byte
	)
	for n < len(buf) {
		endsWord := true
		if len(r.pending) > 0 {
			hash, endsWord = r.addPending(hash)
			letters |= bit(hash != 0) * digitBit
		} else {
			text, i := r.text, r.pos
			for ; i < len(text) && isAlphanumeric(text[i]); i++ {
				hash, letters = (hash+uint64(text[i]|0x20))*multiplier, letters|text[i]
			}
			switch {
			case i == len(text) && hash == 0:
				r.pos = i
				return buf[:n]
			case i == len(text):
				r.pos = i
			case text[i] < utf8.RuneSelf:
				r.pos = i + 1
			default:
				r.pending, r.pos = r.foldRun(text, i)
				endsWord = false
			}
		}
		if endsWord && hash != 0 {
			buf[n] = word(mix(hash)<<1) | word(bit(letters&digitBit == 0))
			n, hash, letters = n+1, 0, 0
		}
	}
	return buf
}

// addPending adds the next normalised character to a word's hash.
func (r *wordReader) addPending(hash uint64) (next uint64, endsWord bool) {
	c, size := utf8.DecodeRune(r.pending)
	standsAlone := isUnspaced(c)
	if standsAlone && hash != 0 {
		return hash, true
	}
	r.pending = r.pending[size:]
	if standsAlone || unicode.IsLetter(c) || unicode.IsMark(c) || unicode.IsDigit(c) {
		return (hash + uint64(c)) * multiplier, standsAlone
	}
	return hash, true
}

func isAlphanumeric(c byte) bool { return bit((c|0x20)-'a' < 26)|bit(c-'0' < 10) != 0 }

// isUnspaced covers Thai, Lao, Myanmar, Khmer, kana and Han.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r < 0x0F00 || 0x1000 <= r && r < 0x10A0 || 0x1780 <= r && r < 0x1800 ||
		0x3040 <= r && r < 0x3100 || 0x3400 <= r && r < 0xA000 || 0x20000 <= r && r < 0x40000)
}

// multiplier is 2^64 divided by the golden ratio.
const multiplier = 0x9E3779B97F4A7C15

// mix spreads each bit of x over the whole result.
func mix(x uint64) uint64 {
	x = (x ^ x>>32) * multiplier
	return x ^ x>>29
}
