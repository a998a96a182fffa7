package dedup

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A folder removes the differences between ways of writing one text beyond ASCII. It reuses its buffers.
//
// Its shortcuts make Japanese and Korean three to six times as fast as package norm alone; see BenchmarkFingerprint.
type folder struct{ decomposed, folded []byte }

// foldRun normalises the run of non-ASCII bytes that starts at text[start], and
// returns where the run ends. The result is in NFKD and lower case, with plain
// spaces and no invisible characters, and is valid until the next call.
// Decomposition, unlike composition, never reaches across ASCII.
func (f *folder) foldRun(text []byte, start int) (folded []byte, end int) {
	out := f.folded[:0]
	for end = start; end < len(text) && text[end] >= utf8.RuneSelf; {
		from := end
		r, size := utf8.DecodeRune(text[end:])
		switch {
		case isSyllable(r):
			out, end = appendJamo(out, r), end+size
		case isPlainLetter(r):
			end = skipWhile(text, end+size, true)
			out = append(out, text[from:end]...)
		default: // Decomposition does not reach across a plain letter either.
			end = skipWhile(text, end+size, false)
			afterI := from > 0 && (text[from-1] == 'i' || text[from-1] == 'I')
			out = f.appendFolded(out, text[from:end], afterI)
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
	const dotAbove, zeroWidthNonJoiner = '\u0307', '\u200c'
	f.decomposed = appendNFKD(f.decomposed[:0], text)
	run := f.decomposed
	for len(run) > 0 {
		r, size := utf8.DecodeRune(run)
		switch {
		case isPlainLetter(r) || isCaseless(r):
			out = append(out, run[:size]...)
		case unicode.IsSpace(r) || r == zeroWidthNonJoiner: // which Persian has where others type a space
			out = append(out, ' ')
		case isInvisible(r):
		case r == dotAbove && afterI: // İ has become I and this dot
		case r == 'ß' || r == 'ẞ':
			out = append(out, "ss"...)
		case between(r, 0x0600, 0x06FF):
			out = append(out, plainArabic(r)...)
		default:
			r = unicode.ToLower(unicode.ToUpper(r)) // joins ς with σ, and ı with i
			out = utf8.AppendRune(out, r)
		}
		isAccent := between(r, 0x0300, 0x036F)
		afterI = r == 'i' || (afterI && isAccent)
		run = run[size:]
	}
	return out
}

// plainArabic gives one spelling to what Arabic and Persian keyboards and typists write in several.
func plainArabic(r rune) string {
	switch r {
	case '\u06cc', '\u0649': // Persian yeh, and yeh without dots
		return "\u064a"
	case '\u06a9': // Persian kaf
		return "\u0643"
	case '\u0629', '\u06d5': // heh with dots, and what is left of heh with yeh above
		return "\u0647"
	case '\u0640', '\u0653', '\u0654', '\u0655': // the stroke that stretches a word; madda and hamza on a letter
		return ""
	}
	for _, zero := range [...]rune{'\u0660', '\u06f0'} {
		if between(r, zero, zero+9) {
			return string('0' + r - zero)
		}
	}
	return string(r)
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
			decomposition := properties.Decomposition()
			if decomposition != nil {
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

func isSyllable(r rune) bool { return between(r, firstSyllable, lastSyllable) }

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

// isPlainLetter spares the table lookups for common letters that folding leaves alone.
func isPlainLetter(r rune) bool {
	switch {
	case between(r, 'а', 'я'):
		return r != 'й'
	case between(r, 'α', 'ω'):
		return r != 'ς'
	case between(r, 0x0627, 0x064A): // Arabic
		return r != 0x0629 && r != 0x0640 && r != 0x0649
	case between(r, 'ぁ', 'ん'):
		return !isVoiced(r)
	case between(r, 'ァ', 'ン'):
		return !isVoiced(r - 'ァ' + 'ぁ')
	}
	isHanOrHangul := between(r, 0x4E00, 0x9FFF) || between(r, 0x1100, 0x11FF)
	isHebrewOrThai := between(r, 0x05D0, 0x05EA) || between(r, 0x0E01, 0x0E30)
	return isHanOrHangul || isHebrewOrThai
}

// isVoiced reports whether a hiragana has a mark, and so decomposes.
func isVoiced(r rune) bool {
	switch r {
	case 'が', 'ぎ', 'ぐ', 'げ', 'ご', 'ざ', 'じ', 'ず', 'ぜ', 'ぞ', 'だ', 'ぢ', 'づ', 'で', 'ど',
		'ば', 'び', 'ぶ', 'べ', 'ぼ', 'ぱ', 'ぴ', 'ぷ', 'ぺ', 'ぽ':
		return true
	default:
		return false
	}
}

// isCaseless covers common accents, the Indic scripts and kana.
func isCaseless(r rune) bool {
	return between(r, 0x0300, 0x0306) || between(r, 0x0900, 0x109F) || between(r, 0x3001, 0x4DFF)
}

func isInvisible(r rune) bool {
	const softHyphen, graphemeJoiner = '\u00ad', '\u034f' // norm puts the joiner into long runs of marks
	if r < 0x0600 {
		return unicode.IsControl(r) || r == softHyphen || r == graphemeJoiner
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

func between(r, first, last rune) bool { return first <= r && r <= last }

// foldText folds a whole text, ASCII included.
func foldText(text []byte) []byte {
	var f folder
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		if text[i] < utf8.RuneSelf {
			out = append(out, byte(unicode.ToLower(rune(text[i]))))
			i++
			continue
		}
		folded, end := f.foldRun(text, i)
		out, i = append(out, folded...), end
	}
	return out
}
