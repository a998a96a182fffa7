package pptx

import (
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office/officetest"
)

func shape(placeholder, paragraphs string) string {
	return "<sp><nvSpPr><nvPr>" + placeholder + "</nvPr></nvSpPr><txBody>" + paragraphs + "</txBody></sp>"
}

func text(words string) string { return "<p><r><t>" + words + "</t></r></p>" }

func slide(shapes string) officetest.Parts {
	return officetest.Package("ppt/presentation.xml", `<presentation><sldId r:id="slide"/></presentation>`, officetest.Parts{
		"slide.xml":            "<sld>" + shapes + "</sld>",
		"_rels/slide.xml.rels": officetest.Relations("link", "https://example.com/", "diagram", "diagram.xml"),
		"diagram.xml":          "<dataModel><pt><t>" + text("Plan") + "</t></pt><pt><t>" + text("Do") + "</t></pt></dataModel>",
	})
}

func TestSlides(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name: "in the presentation's order, with their notes",
			File: officetest.Package("ppt/presentation.xml", `<presentation><sldId id="256" r:id="b"/><sldId id="257" r:id="a"/></presentation>`, officetest.Parts{
				"a.xml":            "<sld>" + shape("", text("Last")) + "</sld>",
				"b.xml":            "<sld>" + shape("", text("First")) + "</sld>",
				"_rels/b.xml.rels": officetest.Relations("notesSlide", "notes.xml"),
				"notes.xml":        "<notes>" + shape(`<ph type="body"/>`, text("Smile")) + "</notes>",
			}),
			Markdown: "First\n\n> Smile\n\nLast",
		},
		{
			Name:     "the title first, and no footer",
			File:     slide(shape("<ph/>", text("Point")) + shape(`<ph type="ftr"/>`, text("Footer")) + shape(`<ph type="title"/>`, text("Why"))),
			Markdown: "## Why\n\n- Point",
		},
		{
			Name: "letters",
			File: slide(shape("", `<p><pPr><buAutoNum type="alphaLcParenBoth"/></pPr><r><t>One</t></r></p>
<p><pPr><buAutoNum type="alphaLcParenBoth"/></pPr><r><t>Two</t></r></p>`)),
			Markdown: "- (a) One\n- (b) Two",
		},
		{
			Name:     "numbers",
			File:     slide(shape("", `<p><pPr><buAutoNum type="arabicPeriod"/></pPr><r><t>One</t></r></p><p><pPr><buAutoNum type="arabicPeriod"/></pPr><r><t>Two</t></r></p>`)),
			Markdown: "1. One\n2. Two",
		},
		{
			Name:     "signs and a link",
			File:     slide(shape("", `<p><r><rPr><sym typeface="Symbol"/><hlinkClick r:id="link"/></rPr><t>5 &#xF06D;g</t></r></p>`)),
			Markdown: "[5 μg](https://example.com/)",
		},
		{
			Name: "an equation, and not its picture",
			File: slide("<AlternateContent><Choice>" + shape("", `<p><m><oMath><sSup><e><r><t>x</t></r></e><sup><r><t>2</t></r></sup></sSup></oMath></m></p>`) +
				"</Choice><Fallback>" + shape("", text("x2")) + "</Fallback></AlternateContent>"),
			Markdown: "$x^2$",
		},
		{
			Name:     "a table",
			File:     slide("<graphicFrame><tbl><tblPr><tableStyleId>{5C22}</tableStyleId></tblPr><tr><tc>" + text("A") + "</tc><tc>" + text("B") + "</tc></tr></tbl></graphicFrame>"),
			Markdown: "| A | B |\n|---|---|",
		},
		{
			Name:     "a diagram",
			File:     slide(`<graphicFrame><relIds r:dm="diagram"/></graphicFrame>`),
			Markdown: "- Plan\n- Do",
		},
		{
			Name:     "a hidden shape, and animations",
			File:     slide(`<sp><nvSpPr><cNvPr hidden="1"/></nvSpPr><txBody>` + text("Hidden") + "</txBody></sp><timing><attrName>ppt_x</attrName></timing>"),
			Markdown: "",
		},
		{
			Name:     "text in an unknown element",
			File:     slide("<x:ink>Unknown</x:ink>"),
			Markdown: "",
			Unread:   `"x:ink"`,
		},
		{
			Name:     "an embedded object",
			File:     slide("<graphicFrame><oleObj/></graphicFrame>"),
			Markdown: "",
			Unread:   `embedded object`,
		},
	})
}

func TestCharts(t *testing.T) {
	chart := func(content string) officetest.Parts {
		file := slide(`<graphicFrame><chart r:id="chart"/></graphicFrame>`)
		file["ppt/_rels/slide.xml.rels"] = officetest.Relations("chart", "chart.xml")
		file["ppt/chart.xml"] = "<chartSpace><chart>" + content + "</chart></chartSpace>"
		return file
	}
	const (
		years = `<cat><strRef><f>S!A2:A3</f><strCache><pt idx="0"><v>07</v></pt><pt idx="1"><v>08</v></pt></strCache></strRef></cat>`
		north = `<ser><tx><strRef><f>S!B1</f><strCache><pt idx="0"><v>North</v></pt></strCache></strRef></tx>` + years +
			`<val><numRef><f>S!B2:B3</f><numCache><formatCode>0%</formatCode><pt idx="0"><v>0.1</v></pt><pt idx="1"><v>0.25</v></pt></numCache></numRef></val></ser>`
		south   = `<ser><tx><v>South</v></tx>` + years + `<val><numLit><pt idx="1"><v>4.4000000000000004</v></pt></numLit></val></ser>`
		scatter = `<ser><tx><v>Dots</v></tx><xVal><numLit><pt idx="0"><v>1</v></pt></numLit></xVal><yVal><numLit><pt idx="0"><v>2</v></pt></numLit></yVal></ser>`
	)
	officetest.Check(t, Read, []officetest.Case{
		{
			Name:     "a title, and series with the same categories",
			File:     chart("<title><tx><rich>" + text("Sales") + "</rich></tx></title>" + north + south),
			Markdown: "Sales\n\n| | North | South |\n|---|---|---|\n| 07 | 10% | |\n| 08 | 25% | 4.4 |",
		},
		{
			Name:     "series with categories of their own",
			File:     chart(south + scatter),
			Markdown: "| | South |\n|---|---|\n| 07 | |\n| 08 | 4.4 |\n\n| | Dots |\n|---|---|\n| 1 | 2 |",
		},
		{
			Name:     "a newer kind",
			File:     chart("<chartData><lvl><pt>5</pt></lvl></chartData><title><txData><v>Costs</v></txData></title>"),
			Markdown: "Costs",
			Unread:   "the figures of a chart",
		},
		{Name: "one that is missing", File: slide(`<graphicFrame><chart r:id="none"/></graphicFrame>`), Unread: "missing"},
	})
}
