package pptx

import (
	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

const listLevels = 9

// paragraphs writes a shape's text. Paragraphs that do not say otherwise are list items if bulleted is set.
func (r *slideReader) paragraphs(body office.Element, bulleted bool) {
	var (
		lists  office.Lists
		counts [listLevels]int
	)
	for paragraph := range body.Named("p") {
		item, isItem, started := office.Item{}, bulleted, false
		for e := range paragraph.Content() {
			switch e.Name {
			case "pPr":
				item, isItem = readItem(e, bulleted)
			case "", "endParaRPr":
			default:
				if !started {
					r.startParagraph(&lists, &counts, item, isItem)
					started = true
				}
				r.run(e)
			}
		}
		if started {
			r.End()
		}
	}
	lists.Close(r.Builder)
}

func readItem(properties office.Element, bulleted bool) (item office.Item, isItem bool) {
	item.Level, isItem = min(max(properties.Int("lvl", 0), 0), listLevels-1), bulleted
	for e := range properties.Content() {
		switch e.Name {
		case "buNone":
			isItem = false
		case "buChar", "buBlip":
			isItem = true
		case "buAutoNum":
			isItem, item.Ordered, item.Number = true, true, e.Int("startAt", 1)
		}
	}
	return item, isItem
}

// startParagraph keeps in counts how many numbered items each level has had in a row.
func (r *slideReader) startParagraph(lists *office.Lists, counts *[listLevels]int, item office.Item, isItem bool) {
	if item.Ordered {
		item.Number += counts[item.Level]
		counts[item.Level]++
		clear(counts[item.Level+1:])
	} else {
		clear(counts[item.Level:])
	}
	if isItem {
		lists.Start(r.Builder, item)
	} else {
		lists.Close(r.Builder)
	}
	r.Start(document.Paragraph)
}

func (r *slideReader) run(run office.Element) {
	if run.Name == "br" {
		r.LineBreak()
	}
	var (
		style office.Style
		link  string
	)
	for e := range run.Content() {
		switch e.Name {
		case "rPr":
			style = office.Style{
				Bold: e.Attr("b") == "1", Italic: e.Attr("i") == "1", Struck: e.Attr("strike") != "" && e.Attr("strike") != "noStrike",
				Raised: e.Int("baseline", 0) > 0, Lowered: e.Int("baseline", 0) < 0,
			}
			for click := range e.Named("hlinkClick") {
				link = r.relations.Link(click.RelationID())
			}
		case "t":
			r.StartLink(link)
			style.Write(r.Builder, e.Text())
			r.End()
		case "", "Fallback":
		default: // a formula
			r.run(e)
		}
	}
}
