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
	for end = start; end < len(text) && text[end] >= utf8.RuneSelf; {
		end++
	}
	run := text[start:end]
	if norm.NFKD.QuickSpan(run) < len(run) {
		f.decomposed = norm.NFKD.Append(f.decomposed[:0], run...)
		run = f.decomposed
	}
	afterI := start > 0 && text[start-1]|0x20 == 'i'
	out := f.folded[:0]
	for len(run) > 0 {
		r, size := utf8.DecodeRune(run)
		switch {
		case isCaseless(r):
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
		afterI = r == 'i' || afterI && unicode.Is(unicode.Mn, r)
		run = run[size:]
	}
	f.folded = out
	return out, end
}

// isCaseless spares the commonest scripts without case the table lookups:
// Indic, Thai, Hangul, kana and Han.
func isCaseless(r rune) bool {
	return 0x0900 <= r && r < 0x10A0 || 0x1100 <= r && r < 0x1200 || 0x3001 <= r && r < 0xA000
}

func isInvisible(r rune) bool {
	const graphemeJoiner = '\u034f' // norm puts it into long runs of marks
	return unicode.IsControl(r) || r == '\u00ad' || r == graphemeJoiner ||
		r >= 0x0600 && (unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r))
}
