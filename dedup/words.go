package dedup

import (
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/text/swar"
	"github.com/tiercel-crawler/tiercel/internal/text/writing"
)

// A word is a hash of a normalised word. Its lowest bit says that it has no letter.
type word uint64

func (w word) isNumber() bool { return w&1 != 0 }

// A wordReader splits text into words, normalised as for a fingerprint. In
// scripts that are written without spaces, each character is a word.
//
// It hashes the words as it reads, eight bytes at a time. A sketch made with package
// words takes three times as long, which adds half to the reading of a page; see BenchmarkSketch.
type wordReader struct {
	folder
	text    []byte
	pos     int
	partial partialWord
	pending []byte // normalised characters that precede text[pos]
}

// firstWords returns as many of a text's words as fit in buf.
func firstWords(text []byte, buf []word) []word { return (&wordReader{text: text}).read(buf) }

// read fills buf with the next words and returns them; none at the end.
func (r *wordReader) read(buf []word) []word {
	n := 0
	for n < len(buf) {
		switch {
		case len(r.pending) > 0:
			n += r.readPending(buf[n:])
		case r.pos == len(r.text):
			return buf[:n+r.endWord(buf[n:])]
		case r.text[r.pos] >= utf8.RuneSelf:
			r.pending, r.pos = r.foldRun(r.text, r.pos)
		default:
			n += r.readASCII(buf[n:])
		}
	}
	return buf
}

// readASCII reads eight bytes at a time, up to the first that is not ASCII.
func (r *wordReader) readASCII(buf []word) (n int) {
	text, i, partial := r.text, r.pos, r.partial
	for n < len(buf) && i < len(text) {
		eight := swar.Load(text, i)
		lower := eight | 0x20*swar.Ones
		size := swar.Leading(swar.Alphanumeric(eight))
		partial = partial.add(lower&(1<<(8*size)-1), size)
		i += size
		if size == 8 {
			continue
		}
		if i == len(text) || text[i] >= utf8.RuneSelf {
			break
		}
		buf[n] = partial.word()
		n += oneIf(!partial.isEmpty())
		i, partial = i+1, partialWord{}
	}
	r.pos, r.partial = i, partial
	return n
}

// readPending reads one normalised character, and returns how many words that ends.
func (r *wordReader) readPending(buf []word) int {
	c, size := utf8.DecodeRune(r.pending)
	standsAlone := writing.IsUnspaced(c)
	if standsAlone && !r.partial.isEmpty() {
		return r.endWord(buf)
	}
	isPart := standsAlone || isPlainLetter(c) || unicode.In(c, unicode.Letter, unicode.Mark, unicode.Digit)
	isArabicVowel := between(c, 0x064B, 0x0652) // which some editions of a text have and others lack
	if isPart && !isArabicVowel {
		for _, b := range r.pending[:size] {
			r.partial = r.partial.add(uint64(b), 1)
		}
	}
	r.pending = r.pending[size:]
	if isPart && !standsAlone {
		return 0
	}
	return r.endWord(buf)
}

func (r *wordReader) endWord(buf []word) int {
	if r.partial.isEmpty() {
		return 0
	}
	buf[0], r.partial = r.partial.word(), partialWord{}
	return 1
}

// A partialWord hashes a word's bytes, eight at a time. The result is the same
// however they were divided among calls of add.
type partialWord struct {
	hash    uint64 // of the full groups of eight
	rest    uint64 // the bytes since then, the first lowest
	restLen int
	seen    uint64 // all bytes ORed together
}

// add takes up to eight bytes, the first lowest.
func (p partialWord) add(bytes uint64, size int) partialWord {
	p.seen |= bytes
	p.rest |= bytes << (8 * p.restLen)
	p.restLen += size
	if p.restLen >= 8 {
		p.restLen -= 8
		p.hash, p.rest = mix(p.hash*multiplier+p.rest), bytes>>(8*(size-p.restLen))
	}
	return p
}

func (p partialWord) isEmpty() bool { return p.seen == 0 }

func (p partialWord) word() word {
	const notInDigits = 0xC0 * swar.Ones // the two high bits, which only the digits among these bytes lack
	return word(mix(p.hash*multiplier+p.rest)<<1) | word(oneIf(p.seen&notInDigits == 0))
}

// multiplier is 2^64 divided by the golden ratio.
const multiplier = 0x9E3779B97F4A7C15

// mix spreads each bit of x over the whole result.
func mix(x uint64) uint64 {
	x = (x ^ x>>32) * multiplier
	return x ^ x>>29
}

// combine hashes two hashes in their order.
func combine(first, second uint64) uint64 { return mix(first*multiplier + second) }
