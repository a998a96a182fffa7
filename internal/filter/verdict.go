package filter

import (
	"strings"

	"golang.org/x/net/html/atom"
)

const (
	// maxNoticeBytes is the most text, about 100 words, that a notice has of its own.
	maxNoticeBytes = 640
	// maxStatementBytes is the longest title, heading or sentence that is read as a notice.
	maxStatementBytes = 256
	// A script's empty shell has no more visible text and links than this.
	maxShellBytes = 200
	maxShellLinks = 8
)

// judge tells notices and empty shells from content. A wrong verdict loses a
// page, so in doubt it is Content.
func (r *reader) judge(book *phrasebook, page *Page, sel selection) Verdict {
	if verdict := r.notice(book, page.Title, sel); verdict != Content {
		return verdict
	}
	if r.hasScript && !r.hasFrames && page.Refresh == "" && r.isShell(book, page) {
		return NeedsRendering
	}
	return Content
}

// notice reads the title, the headline and the opening of a brief page.
func (o *outline) notice(book *phrasebook, title string, sel selection) Verdict {
	if sel.region != 0 { // the rest may be the template's small print
		sel.last = o.nodes[sel.region].last
	}
	if o.proseIn(sel.first, sel.last) > maxNoticeBytes {
		return Content
	}
	for _, statement := range append(o.opening(sel), title) {
		if len(statement) > maxStatementBytes {
			continue
		}
		for part := range strings.FieldsFuncSeq(strings.ReplaceAll(statement, " - ", "|"), isTitleSeparator) {
			if verdict := book.verdictOf(part); verdict != Content && !o.isExplanation(book, sel) {
				return verdict
			}
		}
	}
	return Content
}

// opening returns the first sentence of the first blocks that are neither links
// nor items, which on a list of issues or articles may say anything.
func (o *outline) opening(sel selection) []string {
	var sentences []string
	for i, seen := sel.first, 0; i < sel.last && seen < 3; i++ {
		b := &o.blocks[i]
		if !b.kept {
			continue
		}
		seen++
		if tag := o.nodes[b.node].tag; !b.isLinks() && tag != atom.Li {
			text := o.blockText(i)
			sentence, _, _ := strings.Cut(string(text[:min(len(text), maxStatementBytes+1)]), ". ")
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

func isTitleSeparator(r rune) bool {
	return r == '|' || r == '\n' || r == '–' || r == '—' || r == '·' || r == '•' || r == '»'
}

// isExplanation reports whether a text talks about errors rather than reporting one.
func (o *outline) isExplanation(book *phrasebook, sel selection) bool {
	for i := sel.first; i < sel.last; i++ {
		b := &o.blocks[i]
		if !b.kept || b.isLinks() {
			continue
		}
		if tag := o.nodes[b.node].tag; tag == atom.Dt || tag == atom.Th || book.finds(meansExplanation, string(o.blockText(i))) {
			return true
		}
	}
	return false
}

// isShell reports whether the page shows nothing but its title, a plea for
// JavaScript or a sign that it is loading.
func (o *outline) isShell(book *phrasebook, page *Page) bool {
	if len(o.text) > maxShellBytes || len(page.Links) > maxShellLinks {
		return false
	}
	for i := range o.blocks {
		text := strings.ToLower(string(o.blockText(int32(i))))
		isPlea := strings.Contains(text, "javascript") && book.finds(meansPlea, text)
		isLoading := len(text) <= sentenceBytes && book.finds(meansLoading, text)
		if !isPlea && !isLoading && !strings.EqualFold(text, page.Title) {
			return false
		}
	}
	return true
}
