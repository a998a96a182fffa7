package maintext

import (
	"bytes"

	"github.com/tiercel-crawler/tiercel/internal/text/lexicon"
)

// maxLabelBytes is the longest text that is read as a label or a button.
const maxLabelBytes = 60

// Words are the parts of the lexicon that the rules use. They are safe for concurrent use.
type Words struct {
	consent, consentRequest, consentTitle       lexicon.Stems
	subscribe, subscribeTitle, subscribeOrShare lexicon.Stems
	soldOut, stock, buy                         lexicon.Stems
	productNumber, board, legend                lexicon.Stems
	answers, forumTitle                         lexicon.Stems
	statusTitle                                 lexicon.Stems
	operational                                 []string

	// These give the kind of page that a name stands for.
	bodyWords, generators, linkedTypes map[string]pageKind
}

// NewWords reads the lexicon. It panics if the table of frameworks has a meaning which is no kind of page.
func NewWords() *Words {
	frameworks := lexicon.Frameworks()
	return &Words{
		consent:          lexicon.NewStems(lexicon.Consent),
		consentRequest:   lexicon.NewStems(lexicon.ConsentRequest),
		consentTitle:     lexicon.NewStems(lexicon.ConsentTitle),
		subscribe:        lexicon.NewStems(lexicon.Subscribe),
		subscribeTitle:   lexicon.NewStems(lexicon.Subscribe, lexicon.SubscribeTitle),
		subscribeOrShare: lexicon.NewStems(lexicon.Subscribe, lexicon.Share),
		soldOut:          lexicon.NewStems(lexicon.SoldOut),
		stock:            lexicon.NewStems(lexicon.SoldOut, lexicon.InStock),
		buy:              lexicon.NewStems(lexicon.Buy),
		productNumber:    lexicon.NewStems(lexicon.ProductNumber),
		board:            lexicon.NewStems(lexicon.Board),
		legend:           lexicon.NewStems(lexicon.Legend),
		answers:          lexicon.NewStems(lexicon.Answers),
		forumTitle:       lexicon.NewStems(lexicon.ForumTitle),
		statusTitle:      lexicon.NewStems(lexicon.StatusTitle),
		operational:      lexicon.Phrases(lexicon.Operational),
		bodyWords:        kindsAt(lexicon.BodyWord, frameworks),
		generators:       kindsAt(lexicon.Generator, frameworks),
		linkedTypes:      kindsAt(lexicon.LinkedType, frameworks),
	}
}

func kindsAt(place lexicon.Place, frameworks []lexicon.Markup) map[string]pageKind {
	byName, byMeaning := map[string]pageKind{}, kindsByMeaning()
	for _, row := range frameworks {
		if row.Place != place {
			continue
		}
		for _, meaning := range row.Meanings {
			if byMeaning[meaning] == 0 {
				panic("frameworks.txt: no kind of page is called " + meaning)
			}
			for _, name := range row.Names {
				byName[name] |= byMeaning[meaning]
			}
		}
	}
	return byName
}

// labelSays reports whether a text is as short as a label, and has one of the phrases.
func labelSays(text []byte, phrases lexicon.Stems) bool {
	return len(text) <= maxLabelBytes && phrases.FoundIn(text)
}

// tellsStock also knows "Only 3 left".
func (w *Words) tellsStock(text []byte) bool {
	return labelSays(text, w.stock) || bytes.HasSuffix(bytes.TrimRight(text, ".!"), []byte(" left"))
}

// namesCurrency reports whether a text is a number with the name of a currency before or after it.
func namesCurrency(text []byte) bool {
	const maxBytes, figures = 24, "0123456789 .,:-–'"
	return len(text) <= maxBytes && lexicon.IsCurrencyName(bytes.Trim(text, figures))
}
