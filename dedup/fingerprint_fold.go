package dedup

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A folder normalises text beyond ASCII, reusing its buffers.
type folder struct{ decomposed, folded []byte }

// foldRun normalises the run of non-ASCII bytes that starts at text[start], and
// returns where the run ends. The result is in NFKD and lower case, with plain
// spaces and no invisible characters, and is valid until the next call.
// Decomposition, unlike composition, never reaches across ASCII.
func (f *folder) foldRun(text []byte, start int) (folded []byte, end int) {
	out := f.folded[:0]
	for end = start; end < len(text) && text[end] >= utf8.RuneSelf; {
		from := end
		switch r, size := utf8.DecodeRune(text[end:]); {
		case isSyllable(r):
			out, end = appendJamo(out, r), end+size
		case isPlainLetter(r):
			end = skipWhile(text, end+size, true)
			out = append(out, text[from:end]...)
		default: // Decomposition does not reach across a plain letter either.
			end = skipWhile(text, end+size, false)
			out = f.appendFolded(out, text[from:end], from > 0 && text[from-1]|0x20 == 'i')
		}
	}
	f.folded = out
	return out, end
}

// skipWhile passes the characters beyond ASCII that are, or are not, plain letters.
func skipWhile(text []byte, i int, plain bool) int {
	for i < len(text) && text[i] >= utf8.RuneSelf {
		r, size := utf8.DecodeRune(text[i:])
		if isPlainLetter(r) != plain {
			break
		}
		i += size
	}
	return i
}

// appendFolded is the general case of foldRun.
func (f *folder) appendFolded(out, text []byte, afterI bool) []byte {
	f.decomposed = appendNFKD(f.decomposed[:0], text)
	run := f.decomposed
	for len(run) > 0 {
		r, size := utf8.DecodeRune(run)
		switch {
		case isPlainLetter(r) || isCaseless(r):
			out = append(out, run[:size]...)
		case unicode.IsSpace(r):
			out = append(out, ' ')
		case isInvisible(r):
		case r == '\u0307' && afterI: // İ has become I and this dot
		case r == 'ß' || r == 'ẞ':
			out = append(out, "ss"...)
		default:
			r = unicode.ToLower(unicode.ToUpper(r)) // joins ς with σ, and ı with i
			out = utf8.AppendRune(out, r)
		}
		afterI = r == 'i' || afterI && '\u0300' <= r && r < '\u0370'
		run = run[size:]
	}
	return out
}

// appendNFKD does what norm.NFKD.Append does, several times faster for text
// whose marks are all composed and so cannot need reordering.
func appendNFKD(dst, text []byte) []byte {
	out := dst
	for rest := text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		switch {
		case isSyllable(r):
			out = appendJamo(out, r)
		default:
			properties := norm.NFKD.Properties(rest[:size])
			if properties.LeadCCC() != 0 || r == utf8.RuneError {
				return norm.NFKD.Append(dst, text...)
			}
			if decomposition := properties.Decomposition(); decomposition != nil {
				out = append(out, decomposition...)
			} else {
				out = append(out, rest[:size]...)
			}
		}
		rest = rest[size:]
	}
	return out
}

// Hangul syllables decompose by arithmetic (Unicode, section 3.12).
const firstSyllable, lastSyllable = 0xAC00, 0xD7A3

func isSyllable(r rune) bool { return firstSyllable <= r && r <= lastSyllable }

func appendJamo(dst []byte, syllable rune) []byte {
	const vowels, finals = 21, 28
	n := syllable - firstSyllable
	dst = utf8.AppendRune(dst, 0x1100+n/(vowels*finals))
	dst = utf8.AppendRune(dst, 0x1161+n/finals%vowels)
	if n%finals != 0 {
		dst = utf8.AppendRune(dst, 0x11A7+n%finals)
	}
	return dst
}

// isPlainLetter spares the table lookups for common letters that normalising
// leaves alone: lower-case Greek and Cyrillic, Hebrew, Arabic, Thai, Hangul, Han and most kana.
func isPlainLetter(r rune) bool {
	if r < 0x0E00 {
		return 'а' <= r && r <= 'я' && r != 'й' || 'α' <= r && r <= 'ω' && r != 'ς' ||
			0x05D0 <= r && r <= 0x05EA || 0x0627 <= r && r <= 0x064A
	}
	return 0x4E00 <= r && r < 0xA000 || 0x1100 <= r && r < 0x1200 || 0x0E01 <= r && r <= 0x0E30 || isPlainKana(r)
}

// isPlainKana leaves out the voiced kana, which decompose.
func isPlainKana(r rune) bool {
	const voiced uint64 = 0x36DB02A555555000 // a bit for each of U+3040 to U+307F
	if 'ァ' <= r && r <= 'ン' {
		r -= 'ァ' - 'ぁ'
	}
	return 'ぁ' <= r && r <= 'ん' && voiced>>(r-0x3040)&1 == 0
}

// isCaseless covers common accents, the Indic scripts and kana.
func isCaseless(r rune) bool {
	return 0x0300 <= r && r < 0x0307 || 0x0900 <= r && r < 0x10A0 || 0x3001 <= r && r < 0x4E00
}

func isInvisible(r rune) bool {
	const graphemeJoiner = '\u034f' // norm puts it into long runs of marks
	return unicode.IsControl(r) || r == '\u00ad' || r == graphemeJoiner ||
		r >= 0x0600 && (unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r))
}
