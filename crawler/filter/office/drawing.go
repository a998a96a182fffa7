package office

import (
	"cmp"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/symbolfont"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// A Drawing writes DrawingML, the text of shapes on slides and sheets and in diagrams.
type Drawing struct {
	*document.Builder
	Relations Relations // of the part that holds it
}

// Diagram adds the text of the SmartArt graphic that an element refers to, as a list.
func (d Drawing) Diagram(reference Element) {
	archive := d.Relations.archive
	part := d.Relations.Part(reference.Attr("dm"))
	diagram := Drawing{d.Builder, archive.Relations(part)}
	d.Start(document.List)
	for paragraph := range archive.Part(part).Watched().Named("p") {
		d.Start(document.Item)
		for e := range paragraph.Children() {
			diagram.run(e)
		}
		d.End()
	}
	d.End()
}

// Paragraphs writes a shape's text. Paragraphs that do not say otherwise are list items if bulleted is set.
func (d Drawing) Paragraphs(body Element, bulleted bool) {
	var list shapeList
	for paragraph := range body.Named("p") {
		marker, started := marker{isItem: bulleted}, false
		for e := range paragraph.Children() {
			switch e.Name {
			case "pPr":
				marker = readMarker(e, bulleted)
			case "endParaRPr":
			default:
				if !started {
					list.startParagraph(d.Builder, marker)
					started = true
				}
				d.run(e)
			}
		}
		if started {
			d.End()
		}
	}
	list.Close(d.Builder)
}

// A marker says what stands before a paragraph.
type marker struct {
	isItem bool
	level  int
	scheme string // of numbering, such as alphaLcParenBoth; "" for a bullet
	first  int
}

func readMarker(properties Element, bulleted bool) marker {
	m := marker{isItem: bulleted, level: ClampLevel(properties.Int("lvl", 0))}
	for e := range properties.Children() {
		switch e.Name {
		case "buNone":
			m.isItem = false
		case "buChar", "buBlip":
			m.isItem = true
		case "buAutoNum":
			m.isItem, m.scheme, m.first = true, cmp.Or(e.Attr("type"), "arabicPeriod"), e.Int("startAt", 1)
		}
	}
	return m
}

// label writes a number in the marker's scheme, whose name is that of its numerals and then of its punctuation.
func (m marker) label(number int) string {
	numerals := Numerals("1")
	for name, named := range map[string]Numerals{
		"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I", "circleNum": "①",
		"ea1": "一", "hebrew": "א", "thaiAlpha": "ก", "arabic1": "أ",
	} {
		if strings.HasPrefix(m.scheme, name) {
			numerals = named
		}
	}
	numeral := numerals.Format(number)
	switch {
	case strings.HasSuffix(m.scheme, "ParenBoth"):
		return "(" + numeral + ")"
	case strings.HasSuffix(m.scheme, "ParenR"):
		return numeral + ")"
	case strings.HasSuffix(m.scheme, "Plain"):
		return numeral
	}
	return numeral + "."
}

// A shapeList numbers and nests the items of one shape.
type shapeList struct {
	Lists
	counts [ListLevels]int // how many numbered items each level has had in a row
}

func (l *shapeList) startParagraph(b *document.Builder, m marker) {
	item := Item{Level: m.level}
	if m.scheme == "" {
		clear(l.counts[m.level:])
	} else {
		item.Number = m.first + l.counts[m.level]
		item.Label = m.label(item.Number)
		l.counts[m.level]++
		clear(l.counts[m.level+1:])
	}
	if m.isItem {
		l.StartParagraph(b, item)
	} else {
		l.Close(b)
		b.Start(document.Paragraph)
	}
}

// runFormat is what the properties of a run say.
type runFormat struct {
	Style
	symbolFont string // for the private-use characters only
	link       string
}

func (d Drawing) run(run Element) {
	switch run.Name {
	case "br":
		d.LineBreak()
	case "oMath", "oMathPara":
		WriteEquation(d.Builder, run)
	case "AlternateContent":
		ReadAlternatives(run, d.Builder, d.run)
	default:
		var format runFormat
		for e := range run.Children() {
			switch e.Name {
			case "rPr":
				format = d.readRunFormat(e)
			case "t":
				d.StartLink(format.link)
				format.Write(d.Builder, symbolfont.DecodePrivate(format.symbolFont, e.Text()))
				d.End()
			default:
				d.run(e)
			}
		}
	}
}

func (d Drawing) readRunFormat(properties Element) runFormat {
	strike, baseline := cmp.Or(properties.Attr("strike"), "noStrike"), properties.Int("baseline", 0)
	format := runFormat{Style: Style{
		Bold: OnIf(properties.Bool("b", false)), Italic: OnIf(properties.Bool("i", false)),
		Struck: OnIf(strike != "noStrike"), Raised: OnIf(baseline > 0), Lowered: OnIf(baseline < 0),
	}}
	for e := range properties.Children() {
		switch e.Name {
		case "hlinkClick":
			format.link = d.Relations.Link(e.RelationID())
		case "latin":
			format.Font = e.Attr("typeface")
		case "sym":
			format.symbolFont = e.Attr("typeface")
		}
	}
	return format
}
