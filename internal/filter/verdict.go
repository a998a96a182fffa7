package filter

import (
	"bytes"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

const (
	// maxNoticeBytes is the most text, about 100 words, that a notice has of its own.
	maxNoticeBytes = 640
	// maxStatementBytes is the longest title, heading or sentence that is read as a notice.
	maxStatementBytes = 160
	// maxShellBytes is the most visible text that a script's empty shell has.
	maxShellBytes = 200
)

// judge tells notices and empty shells from content. A wrong verdict loses a
// page, so in doubt it is Content.
func (r *reader) judge(page *Page, sel selection) Verdict {
	first, last := r.ownBlocks(sel)
	if r.keptBytes(first, last) <= maxNoticeBytes {
		if verdict := r.notice(page.Title, first, last); verdict != Content {
			return verdict
		}
	}
	if r.hasScript && !r.hasFrames && page.Refresh == "" && r.isShell(page.Title) {
		return NeedsRendering
	}
	return Content
}

// ownBlocks narrows a selection to the headline's region, if it has one, since
// the rest may be a template's small print.
func (o *outline) ownBlocks(sel selection) (first, last int32) {
	if sel.region != 0 {
		return sel.first, o.nodes[sel.region].last
	}
	return sel.first, sel.last
}

// notice reads the title, and the first sentences of the page's own blocks.
func (o *outline) notice(title string, first, last int32) Verdict {
	var statements []string
	for i := first; i < last; i++ {
		b := &o.blocks[i]
		if tag := o.nodes[b.node].tag; b.kept && (tag == atom.Dt || tag == atom.Th) {
			return Content // a reference entry
		}
		if b.kept && len(statements) < 3 {
			sentence, _, _ := strings.Cut(string(o.blockText(i)), ". ")
			statements = append(statements, sentence)
		}
	}
	if isExplanation(o.appendKept(nil, first, last)) {
		return Content
	}
	for _, statement := range append(statements, title) {
		for part := range strings.FieldsFuncSeq(strings.ReplaceAll(statement, " - ", "|"), isTitleSeparator) {
			if verdict := verdictOf(part); verdict != Content {
				return verdict
			}
		}
	}
	return Content
}

func isTitleSeparator(r rune) bool { return strings.ContainsRune("|–—·•»\n", r) }

// verdictOf reads one statement. A stock phrase must be nearly all that it says:
// "Oops, page not found" is a notice, and "Fixing page not found errors" is not.
func verdictOf(statement string) Verdict {
	if len(statement) > maxStatementBytes {
		return Content
	}
	words := spacedWords(statement)
	for _, verdict := range []Verdict{NotFound, ErrorPage, Challenge} {
		stock := phrasesFor(verdict)
		for phrase := range strings.SplitSeq(stock.sentences, "|") {
			if containsPhrase(words, phrase) {
				return verdict
			}
		}
		for phrase := range strings.SplitSeq(stock.labels, "|") {
			if containsPhrase(words, phrase) && isFiller(strings.Replace(words, phrase, " ", 1)) {
				return verdict
			}
		}
	}
	return Content
}

// spacedWords returns text's words in lower case, each between two spaces.
func spacedWords(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	return " " + strings.Join(words, " ") + " "
}

// containsPhrase matches whole words, except in scripts that have no spaces.
func containsPhrase(words, phrase string) bool {
	i := strings.Index(words, phrase)
	const firstByteOfHan = 0xE3
	return i > 0 && (phrase[0] >= firstByteOfHan || words[i-1] == ' ' && words[i+len(phrase)] == ' ')
}

func isFiller(words string) bool {
	for word := range strings.FieldsSeq(words) {
		isStatus := len(word) == 3 && (word[0] == '4' || word[0] == '5')
		if !isStatus && !strings.Contains(fillerWords, " "+word+" ") {
			return false
		}
	}
	return true
}

// isExplanation reports whether a text talks about errors rather than reporting one.
func isExplanation(text []byte) bool {
	return containsAny(spacedWords(string(text)), explanationPhrases)
}

func containsAny(words, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if containsPhrase(words, phrase) {
			return true
		}
	}
	return false
}

// isShell reports whether the page shows nothing but its title, a plea for
// JavaScript or a sign that it is loading.
func (o *outline) isShell(title string) bool {
	if len(o.text) > maxShellBytes {
		return false
	}
	for i := range o.blocks {
		text := o.blockText(int32(i))
		words := spacedWords(string(text))
		isPlea := strings.Contains(words, "javascript") && containsAny(words, pleaPhrases)
		isLoading := len(text) <= sentenceBytes && containsAny(words, loadingPhrases)
		if !isPlea && !isLoading && !bytes.EqualFold(text, []byte(title)) {
			return false
		}
	}
	return true
}
