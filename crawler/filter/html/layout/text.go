package layout

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

func (w *walker) readText(n dom.Node) {
	text := w.textOf(n)
	if !w.inside.code && mayHoldTeX(text) {
		w.addTextWithTeX(text)
	} else {
		w.addText(text)
	}
}

// textOf returns a text node without its entities, valid until the next call.
func (w *walker) textOf(n dom.Node) []byte {
	raw := n.Source()
	if bytes.IndexByte(raw, '&') < 0 {
		return raw
	}
	w.decoded = n.AppendText(w.decoded[:0])
	return w.decoded
}

func (w *walker) addText(text []byte) {
	start := int32(len(w.Text))
	w.Text = AppendCollapsed(w.Text, text)
	size := int32(len(w.Text)) - start
	if size == 0 {
		followsClose := len(w.steps) == 0 || w.steps[len(w.steps)-1].op == opClose
		if w.atBlockStart() && len(text) > 0 && !followsClose {
			w.add(step{op: opSpace}) // It may follow an image.
		}
		return
	}
	w.add(step{op: opText, text: Span{start, start + size}})
	w.unfoldsNext = w.unfoldsNext && size == 1
	if w.inside.code { // Links in code are the names of an API, not a way around the site.
		w.block.CodeBytes += size
	} else if w.inside.link {
		w.block.LinkBytes += size
	}
	if w.inside.strong {
		w.block.StrongBytes += size
	}
}

// add records a step of the block that is being written.
func (w *walker) add(s step) {
	s.block = int32(len(w.Blocks))
	w.steps = append(w.steps, s)
}

func (w *walker) atBlockStart() bool { return int(w.block.Text.Start) == len(w.Text) }

func (w *walker) breakLine() {
	if !w.atBlockStart() {
		w.Text = append(w.Text, '\n')
	}
	w.add(step{op: opLineBreak})
}

// markSuperscript keeps 10<sup>4</sup> apart from 104 in the page's own text. The document has its own mark.
func (w *walker) markSuperscript() {
	if !w.atBlockStart() && lex.IsDigit(w.Text[len(w.Text)-1]) {
		w.Text = append(w.Text, '^')
	}
}

// endBlock finishes the block that is being written, and starts the next.
func (w *walker) endBlock() {
	b := &w.block
	if !w.atBlockStart() {
		end := int32(len(w.Text))
		for end > b.Text.Start && w.Text[end-1] <= ' ' {
			end--
		}
		if end > b.Text.Start {
			b.Text.End, b.Node = end, w.inside.node
			b.LinkBytes = min(b.LinkBytes, b.Text.Len())
			w.Blocks = append(w.Blocks, *b)
			if !w.isFull {
				w.Structured = len(w.Blocks)
			}
		}
		w.Text = append(w.Text, '\n')
	}
	*b = Block{Text: Span{Start: int32(len(w.Text))}}
}

// separate puts a space between two adjoining inline elements that a style sheet
// most likely sets apart, as in <span>Kettle</span><span>$12</span>.
func (w *walker) separate(left, right dom.Node) {
	if w.inside.code || w.atBlockStart() || w.Text[len(w.Text)-1] <= ' ' {
		return
	}
	if !isBox(left.Tag()) || !isBox(right.Tag()) {
		return
	}
	last, _ := utf8.DecodeLastRune(w.Text)
	first := firstRune(right)
	areTwoLinks := left.Tag() == atom.A && right.Tag() == atom.A && !bytes.Equal(left.Raw("href"), right.Raw("href"))
	// Editors split words and numbers into spans that are all alike.
	areAlike := left.Tag() == right.Tag() && bytes.Equal(left.Raw("class"), right.Raw("class"))
	maySplitOneWord := areAlike && unicode.IsDigit(last) == unicode.IsDigit(first) && !unicode.IsUpper(first)
	areTwoWords := looksLikeBoundary(last, first) && !maySplitOneWord
	if areTwoWords || (areTwoLinks && unicode.IsLetter(first)) {
		w.addText([]byte(" "))
	}
}

// looksLikeBoundary reports whether one character seems to end a word, and the next to start another.
func looksLikeBoundary(last, first rune) bool {
	endsWord := unicode.IsLower(last) || unicode.IsDigit(last) || strings.ContainsRune(":!?%", last)
	startsNumber := unicode.IsDigit(first) && last != ':'
	startsWord := startsNumber || unicode.IsUpper(first) || unicode.Is(unicode.Sc, first)
	return endsWord && startsWord
}

func isBox(tag atom.Atom) bool {
	switch tag {
	case 0, atom.Span, atom.A, atom.Label, atom.Time, atom.Small, atom.Strong, atom.S, atom.Del, atom.Ins:
		return true
	default:
		return false
	}
}

// firstRune returns the character that n starts with, if that is among its first few nodes.
func firstRune(n dom.Node) rune {
	const maxNodes = 4
	for d := range n.Descendants() {
		if d.IsText() {
			r, _ := utf8.DecodeRune(d.Source())
			return r
		}
		if d.Index()-n.Index() == maxNodes || d.Tag() == atom.Sup || d.Tag() == atom.Sub {
			break
		}
	}
	return ' '
}
