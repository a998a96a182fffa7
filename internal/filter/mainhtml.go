package filter

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

// MainHTML returns the content that Read gives as Text, as a fragment of UTF-8
// HTML with only the elements and attributes that Markdown can express.
// Addresses are as the page wrote them.
func (f *Filter) MainHTML(body []byte, contentType string) string {
	var r reader
	_, src, sel := r.read(body, contentType, f.selectors)
	if r.kind == formatText {
		return plainHTML(r.appendKept(nil, sel.first, sel.last))
	}
	w := htmlWriter{kind: r.kind, omitted: r.omissions(sel)}
	w.lexer.Reset(src)
	return w.write()
}

func plainHTML(text []byte) string {
	if len(text) == 0 {
		return ""
	}
	return "<pre>" + html.EscapeString(string(text)) + "</pre>"
}

// omissions lists, by their starts, the parts of the source that are not main content.
func (r *reader) omissions(sel selection) []span {
	keptBefore := make([]int32, len(r.blocks)+1)
	omitted := slices.Clone(r.omitted)
	for i, b := range r.blocks {
		keptBefore[i+1] = keptBefore[i]
		if b.kept {
			keptBefore[i+1]++
			continue
		}
		if b.node != 0 && b.source.start == r.nodes[b.node].source.start {
			b.source.start++ // spare the tag that opens its node
		}
		omitted = append(omitted, b.source)
	}
	core := &r.nodes[sel.core]
	wanted := core.source
	if layoutOf(core.tag) == layoutCell {
		wanted.start++ // the cell's content, without its table
	}
	if sel.first < core.first {
		wanted.start = r.blocks[sel.first].source.start
	}
	if sel.last > core.last {
		wanted.end = r.blocks[sel.last-1].source.end
	}
	omitted = append(omitted, span{0, wanted.start}, span{wanted.end, r.nodes[0].source.end})
	for _, n := range r.nodes[1:] {
		isDropped := n.excluded || n.numBlocks() > 0 && layoutOf(n.tag) != layoutCell
		if isDropped && keptBefore[n.first] == keptBefore[n.last] {
			omitted = append(omitted, n.source)
		}
	}
	slices.SortFunc(omitted, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return omitted
}

// An htmlWriter copies the tokens that are not omitted, and balances their tags.
type htmlWriter struct {
	lexer   lex.Lexer
	kind    format
	omitted []span
	open    []writtenTag
	out     strings.Builder
}

// A writtenTag is an open element. Omitted ones are tracked so that their end
// tags do not close a namesake.
type writtenTag struct {
	tag     atom.Atom
	written bool
}

func (w *htmlWriter) write() string {
	for kind := w.lexer.Next(); kind != lex.EOF; kind = w.lexer.Next() {
		switch wanted := !w.isOmitted(); {
		case kind == lex.StartTag:
			w.startTag(w.lexer.Tag(), wanted)
		case kind == lex.EndTag:
			w.endTag(w.lexer.Tag())
		case wanted:
			w.text(lex.AppendText(nil, w.lexer.Bytes()))
		}
	}
	w.closeFrom(0)
	return strings.TrimSpace(w.out.String())
}

func (w *htmlWriter) isOmitted() bool {
	at := int32(w.lexer.Offset())
	for len(w.omitted) > 0 && w.omitted[0].end <= at {
		w.omitted = w.omitted[1:]
	}
	return len(w.omitted) > 0 && w.omitted[0].start <= at
}

func (w *htmlWriter) text(text []byte) {
	w.out.WriteString(html.EscapeString(string(appendVerbatim(nil, text))))
}

func (w *htmlWriter) startTag(tag atom.Atom, wanted bool) {
	isEmpty := layoutOf(tag) == layoutVoid || w.lexer.SelfClosing() && (w.kind == formatXHTML || !wanted && tag != atom.Script)
	if lex.HoldsRawText(tag) && !isEmpty {
		if raw := w.lexer.RawText(tag); wanted && (tag == atom.Xmp || tag == atom.Plaintext) {
			w.out.WriteString(plainHTML(appendVerbatim(nil, raw)))
		}
		return
	}
	attrs, isKept := markdownAttrs(tag)
	if !isKept || len(w.open) == maxDepth {
		return
	}
	for n := len(w.open); n > 0 && layoutOf(tag) != layoutInline && !isEmpty && endedBy(w.open[n-1].tag, tag); n-- {
		w.closeFrom(n - 1)
	}
	if wanted {
		w.out.WriteString("<" + tag.String())
		for _, name := range attrs {
			if value, found := w.lexer.Attr(name); found {
				fmt.Fprintf(&w.out, ` %s="%s"`, name, html.EscapeString(string(appendVerbatim(nil, lex.AppendValue(nil, value)))))
			}
		}
		w.out.WriteString(">")
	}
	if layoutOf(tag) != layoutVoid {
		w.open = append(w.open, writtenTag{tag, wanted})
		if isEmpty {
			w.endTag(tag)
		}
	}
}

func (w *htmlWriter) endTag(tag atom.Atom) {
	for i, open := range slices.Backward(w.open) {
		if open.tag == tag {
			w.closeFrom(i)
			return
		}
	}
}

func (w *htmlWriter) closeFrom(i int) {
	for _, open := range slices.Backward(w.open[i:]) {
		if open.written {
			w.out.WriteString("</" + open.tag.String() + ">")
		}
	}
	w.open = w.open[:i]
}

// markdownAttrs reports whether an element is kept, and with which attributes.
func markdownAttrs(tag atom.Atom) (attrs []string, isKept bool) {
	switch tag {
	case atom.A:
		return []string{"href", "title"}, true
	case atom.Img:
		return []string{"src", "alt", "title"}, true
	case atom.Pre, atom.Code:
		return []string{"class"}, true // it names the language
	case atom.Td, atom.Th:
		return []string{"colspan", "rowspan"}, true
	case atom.Ol:
		return []string{"start"}, true
	case atom.B, atom.Strong, atom.I, atom.Em, atom.S, atom.Del, atom.Sub, atom.Sup, atom.Kbd, atom.Samp, atom.Tt,
		atom.Br, atom.Hr, atom.Thead, atom.Tbody, atom.Tfoot:
		return nil, true
	default:
		return nil, layoutOf(tag) == layoutBlock && tag != atom.Form
	}
}
