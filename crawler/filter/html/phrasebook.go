package html

import (
	"iter"
	"strings"
	"unicode"
)

// A meaning is what a stock phrase says about the page that has it.
type meaning uint8

const (
	// A label counts only when filler words are all else that a statement says.
	meansLabel meaning = iota
	// A sentence is specific enough to count anywhere in a statement.
	meansSentence
	meansExplanation
	meansStatusPage
	meansIncident
	meansPlea
	meansLoading
)

type phrase struct {
	text    string
	meaning meaning
	verdict Verdict
}

// A phrasebook finds stock phrases in a text.
type phrasebook struct {
	byFirstWord map[string][]phrase
	unspaced    []phrase // Chinese, Japanese and Korean, which match inside words
}

// firstCJKByte starts the UTF-8 of kana; Han and Hangul come later.
const firstCJKByte = 0xE3

func newPhrasebook() *phrasebook {
	book := &phrasebook{byFirstWord: map[string][]phrase{}}
	for _, list := range []phrase{
		{notFoundLabels, meansLabel, NotFound},
		{notFoundSentences, meansSentence, NotFound},
		{errorLabels, meansLabel, ErrorPage},
		{errorSentences, meansSentence, ErrorPage},
		{challengeLabels, meansLabel, Challenge},
		{challengeSentences, meansSentence, Challenge},
		{explanationPhrases, meansExplanation, Content},
		{statusPagePhrases, meansStatusPage, Content},
		{incidentPhrases, meansIncident, Content},
		{pleaPhrases, meansPlea, NeedsRendering},
		{loadingPhrases, meansLoading, NeedsRendering},
	} {
		for text := range strings.SplitSeq(list.text, "|") {
			p := phrase{text, list.meaning, list.verdict}
			if first, _, _ := strings.Cut(text, " "); text[0] < firstCJKByte {
				book.byFirstWord[first] = append(book.byFirstWord[first], p)
			} else {
				book.unspaced = append(book.unspaced, p)
			}
		}
	}
	return book
}

// phrasesIn yields the phrases in a text that plainWords has prepared.
func (b *phrasebook) phrasesIn(words string) iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		for rest := words; rest != ""; {
			first, next, _ := strings.Cut(rest, " ")
			for _, p := range b.byFirstWord[first] {
				if strings.HasPrefix(rest, p.text) && rest[len(p.text)] == ' ' && !yield(p) {
					return
				}
			}
			rest = next
		}
		if !strings.ContainsFunc(words, func(r rune) bool { return r >= '\u3000' }) {
			return
		}
		for _, p := range b.unspaced {
			if strings.Contains(words, p.text) && !yield(p) {
				return
			}
		}
	}
}

func (b *phrasebook) finds(m meaning, text string) bool {
	for p := range b.phrasesIn(plainWords(text)) {
		if p.meaning == m {
			return true
		}
	}
	return false
}

// verdictOf reads one statement: "Oops, page not found" is a notice, and
// "Fixing page not found errors" is not.
func (b *phrasebook) verdictOf(statement string) Verdict {
	words := plainWords(statement)
	for p := range b.phrasesIn(words) {
		if p.meaning == meansSentence || p.meaning == meansLabel && isFiller(strings.Replace(words, p.text, " ", 1)) {
			return p.verdict
		}
	}
	return Content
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

// plainWords returns text's words in lower case, each followed by one space.
func plainWords(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 1)
	inWord := false
	for _, r := range text + " " {
		isPart := unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxLatin1 && unicode.IsMark(r)
		if isPart {
			out.WriteRune(unicode.ToLower(r))
		} else if inWord {
			out.WriteByte(' ')
		}
		inWord = isPart
	}
	return out.String()
}
