package document

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What breaks a line in a paragraph and in a table's cell.
const (
	paragraphLineBreak = "  \n"
	cellLineBreak      = "<br>"
)

// An inlineWriter writes the runs of one block as Markdown.
type inlineWriter struct {
	*Document
	options  MarkdownOptions
	resolver resolver

	out       []byte
	runs      []run
	lineBreak string

	lastWritten  span // the address that was resolved last, and the result
	lastAddress  string
	addressBytes int // of those admitted so far
}

// write returns a block's Markdown, which is valid until the next call.
func (w *inlineWriter) write(b *block, lineBreak string) []byte {
	w.out, w.lineBreak = w.out[:0], lineBreak
	w.selectRuns(b)
	w.writeRuns(w.runs, 0, ' ')
	return w.out
}

// selectRuns copies the runs that will be shown, with the styles that will be.
func (w *inlineWriter) selectRuns(b *block) {
	added, removed := blockStyles(b)
	var (
		gap      run
		lastLink span
		isUsable bool
	)
	w.runs = w.runs[:0]
	for _, r := range w.runsOf(b) {
		if r.link != lastLink && !r.link.isEmpty() {
			lastLink, isUsable = r.link, !w.options.OmitLinks && w.admit(r.link)
		}
		r.style = (r.style | added) &^ removed
		if !isUsable {
			r.style, r.link = r.style&^linked, span{}
		}
		r.date = 0
		if !r.image.isEmpty() {
			r.style &^= code | formula
		}
		switch {
		case r.gap != noGap:
			if r.gap > gap.gap {
				gap = r
			}
			continue
		case !r.image.isEmpty() && !w.admitImage(r):
			continue
		case gap.gap != noGap && len(w.runs) > 0:
			gap.format = gap.shared(w.runs[len(w.runs)-1].format).shared(r.format)
			w.runs = append(w.runs, gap)
		}
		w.runs, gap = append(w.runs, r), run{}
	}
}

// blockStyles returns the styles that a kind of block gives to all its text, and takes from it.
func blockStyles(b *block) (added, removed style) {
	switch b.kind {
	case labelBlock:
		return strong, timed
	case headingBlock:
		return 0, timed | strong
	case codeBlock:
		return code, timed
	default:
		return 0, timed
	}
}

// writeRuns writes runs that are within the markup for some styles already.
// next is the character that will follow them.
func (w *inlineWriter) writeRuns(runs []run, open style, next rune) {
	for len(runs) > 0 {
		s, n := outermostStyle(runs, open)
		after := next
		if n < len(runs) {
			after = w.firstRune(&runs[n], open)
		}
		if s == 0 {
			w.writePlain(&runs[0])
		} else {
			w.writeStyled(runs[:n], s, open|s, after)
		}
		runs = runs[n:]
		if len(runs) > 0 && runs[0].style&^open&linked != 0 {
			w.out = escapeFinalBang(w.out)
		}
	}
}

// outermostStyle returns the first run's style that covers the most runs, and
// how many. Code and formulas come last, as nothing can be styled within them.
func outermostStyle(runs []run, open style) (outermost style, length int) {
	const literal = code | formula
	if runs[0].gap != noGap {
		return 0, 1
	}
	candidates := runs[0].style &^ open
	if candidates&^literal == 0 && candidates != 0 {
		for length < len(runs) && runs[length].format == runs[0].format {
			length++
		}
		return style(1) << bits.TrailingZeros16(uint16(candidates)), length
	}
	for candidates &^= literal; candidates != 0; candidates &= candidates - 1 {
		s, n := style(1)<<bits.TrailingZeros16(uint16(candidates)), 1
		for n < len(runs) && runs[n].continues(runs[0].format, s) {
			n++
		}
		if n > length {
			outermost, length = s, n
		}
	}
	return outermost, max(length, 1)
}

// continues reports whether a format goes on with one style of another.
func (f format) continues(other format, s style) bool {
	return f.style&s != 0 && (s != linked || f.link == other.link)
}

// firstRune returns the first character that is sure to be written for a run.
// All markup counts as an exclamation mark.
func (w *inlineWriter) firstRune(r *run, open style) rune {
	switch {
	case r.gap != noGap:
		return ' '
	case !r.image.isEmpty() || r.style&^open&(linked|raised|lowered|code|formula) != 0:
		return '!'
	}
	first, _ := utf8.DecodeRuneInString(r.text.in(w.text))
	return first
}

func (w *inlineWriter) writeStyled(runs []run, s, open style, next rune) {
	if runs[0].style&code != 0 && s&(linked|raised|lowered) == 0 && bytes.HasSuffix(w.out, []byte("`")) {
		w.out = append(w.out, ' ') // or the backticks of two pieces of code could run together
	}
	start := len(w.out)
	switch s {
	case code:
		w.writeCode(w.literalText(runs))
	case formula:
		w.out = append(w.out, "$"+inertTeX(w.literalText(runs))+"$"...)
	case linked:
		w.writeBetween("[", runs, open, "]("+w.address(runs[0].link)+")")
	case raised:
		w.writeBetween("<sup>", runs, open, "</sup>")
	case lowered:
		w.writeBetween("<sub>", runs, open, "</sub>")
	case struck:
		w.writeRuns(runs, open, next)
		if !w.delimit(start, "~~", next) {
			w.out = append(slices.Insert(w.out, start, []byte("<del>")...), "</del>"...)
		}
	default:
		w.writeRuns(runs, open, next)
		// Within other asterisks, those that follow no space could be taken for the end of them.
		isNested := open&strong != 0 && open&emphasised != 0
		if !isNested || start == 0 || w.out[start-1] == ' ' {
			w.delimit(start, asterisks(s), next)
		}
	}
}

func asterisks(s style) string {
	if s == strong {
		return "**"
	}
	return "*"
}

func (w *inlineWriter) writeBetween(opener string, runs []run, open style, closer string) {
	w.out = append(w.out, opener...)
	w.writeRuns(runs, open, rune(closer[0]))
	w.out = append(w.out, closer...)
}

// delimit puts a delimiter around what was written from start on, unless Markdown
// would show it as text there: between a letter outside and punctuation inside,
// or next to another of its kind.
func (w *inlineWriter) delimit(start int, delimiter string, next rune) bool {
	before, size := utf8.DecodeLastRune(w.out[:start])
	if size == 0 {
		before = ' '
	}
	first, _ := utf8.DecodeRune(w.out[start:])
	last, _ := utf8.DecodeLastRune(w.out)
	fuses := func(outside, inside rune) bool {
		return isPunctuation(inside) && !isPunctuation(outside) && !unicode.IsSpace(outside)
	}
	adjoinsDelimiter := before == rune(delimiter[0]) || last == '~'
	if adjoinsDelimiter || fuses(before, first) || fuses(next, last) {
		return false
	}
	w.out = append(slices.Insert(w.out, start, []byte(delimiter)...), delimiter...)
	return true
}

func isPunctuation(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }

// literalText returns the text of code or a formula, on one line.
func (w *inlineWriter) literalText(runs []run) string {
	var text strings.Builder
	for _, r := range runs {
		text.WriteString(r.text.in(w.text))
		if r.gap != noGap {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

func (w *inlineWriter) writeCode(text string) {
	fence := backticksAround(text, 1)
	if strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") {
		text = " " + text + " "
	}
	w.out = append(w.out, fence+text+fence...)
}

func (w *inlineWriter) writePlain(r *run) {
	switch {
	case r.gap == spaceGap:
		w.out = append(w.out, ' ')
	case r.gap == lineGap:
		w.out = append(w.out, w.lineBreak...)
	case !r.image.isEmpty():
		var description Builder
		description.Text(r.alt.in(w.attributes))
		w.out = appendEscaped(append(w.out, "!["...), string(description.text))
		w.out = append(w.out, "]("+w.address(r.image)+")"...)
	default:
		w.writeText(r)
	}
}

func (w *inlineWriter) writeText(r *run) {
	text := r.text.in(w.text)
	if w.lineBreak == paragraphLineBreak && digitsStartLine(w.out) {
		w.out, text = escapeLineStart(w.out, text)
	}
	if r.style&linked != 0 {
		w.out = appendEscaped(w.out, text)
	} else {
		w.out = appendProse(w.out, text)
	}
}

// address returns an address as it can stand in Markdown's parentheses, or "" if it is not to be linked to.
func (w *inlineWriter) address(written span) string {
	if written != w.lastWritten {
		w.lastWritten, w.lastAddress = written, escapeAddress(w.resolver.resolve(written.in(w.attributes)))
	}
	return w.lastAddress
}

func (w *inlineWriter) admitImage(r run) bool {
	return !w.options.OmitImages && r.style&embedded == 0 && w.admit(r.image)
}

// admit reports whether an address is to be written, and counts it.
func (w *inlineWriter) admit(written span) bool {
	if w.addressBytes > addressBudget(len(w.text)+len(w.attributes)) {
		return false
	}
	w.addressBytes += len(w.address(written))
	return w.address(written) != ""
}
