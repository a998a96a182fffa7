package filter

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

func (s *scanner) readText(raw []byte) {
	if len(raw) == 1 && raw[0] == '\n' && s.atBlockStart() && !s.links.reading { // the commonest text
		return
	}
	s.addText(s.decodeText(raw))
}

// decodeText returns raw without entities, valid until the next call.
func (s *scanner) decodeText(raw []byte) []byte {
	if bytes.IndexByte(raw, '&') < 0 {
		return raw
	}
	s.decoded = lex.AppendText(s.decoded[:0], raw)
	return s.decoded
}

func (s *scanner) addText(text []byte) {
	if s.links.reading && (!s.inside.hidden || s.linkIsHidden || s.inside.noscript || s.inside.svg) {
		s.links.addAnchorText(text)
	}
	before := len(s.text)
	switch {
	case s.inside.hidden:
		if !s.inside.inert && !s.inside.svg {
			s.hiddenBytes += len(bytes.TrimSpace(text))
		}
	case s.inside.pre:
		if s.atBlockStart() {
			text = bytes.TrimLeft(text, "\r\n")
		}
		s.text = appendVerbatim(s.text, text)
	default:
		s.text = appendCollapsed(s.text, text)
		// Links in code are the names of an API, not a way around the site.
		if s.inLink && s.codeDepth == 0 {
			s.current.links += int32(len(s.text) - before)
		}
	}
}

func (s *scanner) readRawText(tag atom.Atom) {
	raw := s.lexer.RawText(tag)
	switch {
	case tag == atom.Title && !s.inside.svg && !s.inside.inert && s.page.Title == "":
		s.page.Title = clip(s.decodeText(raw), maxTitleBytes)
	case tag == atom.Xmp || tag == atom.Plaintext:
		wasPre := s.inside.pre
		s.breakLine()
		s.inside.pre = true
		s.addText(raw)
		s.inside.pre = wasPre
		s.breakLine()
	}
}

func (s *scanner) atBlockStart() bool { return int(s.current.text.start) == len(s.text) }

func (s *scanner) breakLine() {
	s.links.addAnchorText([]byte(" "))
	if s.inside.hidden || s.atBlockStart() {
		return
	}
	switch last := &s.text[len(s.text)-1]; {
	case s.inside.pre || *last != ' ' && *last != '\n':
		s.text = append(s.text, '\n')
	default:
		*last = '\n'
	}
}

// endBlock finishes the current block at a source offset, and starts the next.
func (s *scanner) endBlock(next gap, at int32) {
	b := &s.current
	if s.links.reading {
		s.links.addAnchorText([]byte(" "))
	}
	end := int32(len(s.text))
	for end > b.text.start && s.text[end-1] <= ' ' {
		end--
	}
	s.text = s.text[:end]
	if end > b.text.start {
		b.text.end, b.source.end, b.node = end, at, s.inside.node
		b.links = min(b.links, b.text.len())
		s.blocks = append(s.blocks, *b)
		s.text = append(s.text, '\n')
		b.before = gapSpace
	}
	b.before, b.links = max(b.before, next), 0
	b.text.start, b.source.start = int32(len(s.text)), at
}

// appendCollapsed appends valid UTF-8 without its control characters, and with
// one space for each run of white space that does not start a line.
func appendCollapsed(dst, text []byte) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len(text)+8)[:n+len(text)+8]
	for i := 0; i < len(text); {
		afterSpace := n == 0 || dst[n-1] <= ' '
		if i+8 <= cap(text) && text[i] < utf8.RuneSelf { // most texts are short, so look beyond their ends
			eight := binary.LittleEndian.Uint64(text[i : i+8])
			if plain := min(plainPrefix(eight, afterSpace), len(text)-i); plain > 0 {
				binary.LittleEndian.PutUint64(dst[n:], eight)
				n, i = n+plain, i+plain
				continue
			}
		}
		r, size := utf8.DecodeRune(text[i:])
		switch {
		case r == '\n' || r == ' ' || unicode.IsSpace(r):
			if !afterSpace {
				dst[n] = ' '
				n++
			}
		case !isUnprintable(r):
			n += utf8.EncodeRune(dst[n:], r)
		}
		i += size
	}
	return dst[:n]
}

// plainPrefix returns how many of eight bytes need no change: printable ASCII,
// with a space only after a visible character.
func plainPrefix(eight uint64, afterSpace bool) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	low := eight &^ highs
	ascii := highs &^ (eight | (low + ones)) // below DEL
	visible := (low + (0x80-'!')*ones) & ascii
	printable := (low + (0x80-' ')*ones) & ascii
	afterVisible := visible << 8
	if !afterSpace {
		afterVisible |= 0x80
	}
	return bits.TrailingZeros64(highs&^(visible|printable&afterVisible)) / 8
}

// appendVerbatim appends valid UTF-8 with its layout, but without control
// characters other than \n and \t.
func appendVerbatim(dst, text []byte) []byte {
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && (text[i]-' ' <= '~'-' ' || text[i] == '\n' || text[i] == '\t') {
			i++
		}
		dst = append(dst, text[start:i]...)
		if i == len(text) {
			break
		}
		r, size := utf8.DecodeRune(text[i:])
		i += size
		switch {
		case r == '\r' && i < len(text) && text[i] == '\n':
		case r == '\r' || r == '\f' || r == '\v' || r == '\u0085':
			dst = append(dst, '\n')
		case r == '\u00a0':
			dst = append(dst, ' ')
		case !isUnprintable(r):
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// isUnprintable covers control characters, and the invisible ones that would
// split a word for a search index.
func isUnprintable(r rune) bool {
	return unicode.IsControl(r) || r == '\u00ad' || r == '\u200b' || r == '\ufeff'
}

// clip returns text on one line, cut to at most limit bytes.
func clip(text []byte, limit int) string {
	return string(truncate(appendCollapsed(nil, text), limit))
}

// truncate cuts text between characters, and trims spaces from its end.
func truncate(text []byte, limit int) []byte {
	if len(text) > limit {
		for limit > 0 && !utf8.RuneStart(text[limit]) {
			limit--
		}
		text = text[:limit]
	}
	return bytes.TrimRight(text, " ")
}
