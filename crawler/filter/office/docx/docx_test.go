package docx

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office/officetest"
)

func text(words string) string { return "<p><r><t>" + words + "</t></r></p>" }

func withStyles() officetest.Parts {
	return officetest.Parts{"styles.xml": `<styles>
		<style styleId="berschrift2"><name val="heading 2"/><rPr><b/></rPr></style>
		<style styleId="Own"><basedOn val="berschrift2"/></style>
		<style styleId="Loop"><basedOn val="Loop"/></style>
		<style styleId="Hidden"><rPr><vanish/></rPr></style>
		<style styleId="Answer"><basedOn val="Hidden"/></style>
		<style styleId="Repealed"><rPr><strike/></rPr></style>
		<style styleId="Greek"><rPr><rFonts ascii="Symbol"/></rPr></style>
	</styles>`}
}

func TestStyles(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name:     "an inherited heading in a German edition",
			File:     officetest.Word(`<p><pPr><pStyle val="Own"/></pPr><r><t>Pflege</t></r></p>`, withStyles()),
			Markdown: "## Pflege",
		},
		{
			Name:     "a style that is based on itself",
			File:     officetest.Word(`<p><pPr><pStyle val="Loop"/></pPr><r><t>Text</t></r></p>`, withStyles()),
			Markdown: "Text",
		},
		{
			Name:     "a large first letter",
			File:     officetest.Word(`<p><pPr><framePr dropCap="drop"/></pPr><r><rPr><position val="-12"/></rPr><t>O</t></r></p>`+text("nce"), nil),
			Markdown: "Once",
		},
		{
			Name:     "a changed style",
			File:     officetest.Word(`<p><pPr><pPrChange><pPr><pStyle val="Own"/></pPr></pPrChange></pPr><r><t>Text</t></r></p>`, withStyles()),
			Markdown: "Text",
		},
		{
			Name:     "text raised by its position",
			File:     officetest.Word(`<p><r><rPr><position val="1"/></rPr><t>10</t></r><r><rPr><position val="8"/></rPr><t>4</t></r></p>`, nil),
			Markdown: "10<sup>4</sup>",
		},
		{
			Name:     "hidden by its run, or by the base of its style",
			File:     officetest.Word(`<p><r><t>Shown</t></r><r><rPr><vanish/></rPr><t>a</t></r><r><rPr><rStyle val="Answer"/></rPr><t>b</t></r></p>`, withStyles()),
			Markdown: "Shown",
		},
		{
			Name: "hidden by its paragraph's style, unless the run says otherwise",
			File: officetest.Word(`<p><pPr><pStyle val="Answer"/></pPr><r><t>a</t></r><hyperlink><r><t>b</t></r></hyperlink>
<r><rPr><vanish val="0"/></rPr><t>Shown</t></r></p>`, withStyles()),
			Markdown: "Shown",
		},
		{
			Name: "a hidden text box and note",
			File: officetest.Word(`<p><r><t>Shown</t></r><r><rPr><vanish/></rPr><footnoteReference id="1"/>
<pict><txbxContent><p><r><t>a</t></r></p></txbxContent></pict></r></p>`, officetest.Parts{"footnotes.xml": `<footnotes><footnote id="1">` + text("b") + `</footnote></footnotes>`}),
			Markdown: "Shown",
		},
		{
			Name:     "struck out by its paragraph's style",
			File:     officetest.Word(`<p><pPr><pStyle val="Repealed"/></pPr><r><t>Void</t></r></p>`, withStyles()),
			Markdown: "~~Void~~",
		},
	})
}

func TestSigns(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name:     "inserted from Symbol",
			File:     officetest.Word(`<p><r><sym font="Symbol" char="F0A3"/><t> </t><sym font="Symbol" char="F02D"/><t>50 </t><sym font="Symbol" char="6D"/><t>g</t></r></p>`, nil),
			Markdown: "≤ −50 μg",
		},
		{
			Name:     "typed in Symbol",
			File:     officetest.Word(`<p><r><rPr><rFonts ascii="Symbol"/></rPr><t>m</t></r><r><t>g </t></r><r><rPr><rStyle val="Greek"/></rPr><t>&#xF0B3;</t></r></p>`, withStyles()),
			Markdown: "μg ≥",
		},
		{
			Name:     "boxes from Wingdings",
			File:     officetest.Word(`<p><r><sym font="Wingdings" char="F0FE"/><sym font="Wingdings 2" char="F0A3"/></r></p>`, nil),
			Markdown: "☑☐",
		},
		{
			Name:     "a sign of an unknown font",
			File:     officetest.Word(`<p><r><sym font="Own Signs" char="F041"/></r></p>`, nil),
			Markdown: "\uf041",
			Unread:   `"Own Signs"`,
		},
		{
			Name: "an emoji",
			File: officetest.Word(`<p><r><AlternateContent><Choice><symEx font="Segoe UI Emoji" char="1F600"/></Choice>
<Fallback><t>😀</t></Fallback></AlternateContent></r></p>`, nil),
			Markdown: "😀",
		},
		{
			Name:     "the fallback of a form that is not known",
			File:     officetest.Word(`<p><r><AlternateContent><Choice><future/></Choice><Fallback><t>Old</t></Fallback></AlternateContent></r></p>`, nil),
			Markdown: "Old",
		},
		{
			Name:     "WordArt",
			File:     officetest.Word(`<p><r><pict><shape><textpath string="Sale"/></shape></pict></r></p>`, nil),
			Markdown: "Sale",
		},
		{
			Name: "an equation in a line, and one on its own",
			File: officetest.Word(`<p><r><t>So </t></r><oMath><rad><deg/><e><r><t>v</t></r></e></rad></oMath></p>
<p><oMathPara><oMath><r><t>x=1</t></r></oMath></oMathPara></p>`, nil),
			Markdown: "So $\\sqrt{v}$\n\n$$x=1$$",
		},
	})
}

func TestFields(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name: "a link",
			File: officetest.Word(`<p><r><fldChar fldCharType="begin"/></r><r><instrText> HYPERLINK "https://exam</instrText></r>
<r><instrText>ple.com/" \l "top" \o "Tip"</instrText></r><r><fldChar fldCharType="separate"/></r>
<r><t>Shop</t></r><r><fldChar fldCharType="end"/></r><r><t>.</t></r></p>`, nil),
			Markdown: "[Shop](https://example.com/#top).",
		},
		{
			Name: "boxes",
			File: officetest.Word(`<p><r><fldChar fldCharType="begin"><ffData><checkBox><default val="0"/><checked/></checkBox></ffData></fldChar></r>
<r><fldChar fldCharType="end"/></r><r><fldChar fldCharType="begin"><ffData><checkBox><default val="1"/><checked val="0"/></checkBox></ffData></fldChar></r>
<r><fldChar fldCharType="end"/></r><r><fldChar fldCharType="begin"><ffData><checkBox><default val="1"/></checkBox></ffData></fldChar></r>
<r><fldChar fldCharType="end"/></r></p>`, nil),
			Markdown: "☒☐☒",
		},
		{
			Name: "chosen entries",
			File: officetest.Word(`<p><r><fldChar fldCharType="begin"><ffData><ddList><result val="1"/><listEntry val="Yes"/><listEntry val="No"/></ddList></ffData></fldChar></r>
<r><fldChar fldCharType="end"/></r><r><t> </t></r><r><fldChar fldCharType="begin"><ffData><ddList><listEntry val="First"/></ddList></ffData></fldChar></r>
<r><fldChar fldCharType="end"/></r></p>`, nil),
			Markdown: "No First",
		},
		{
			Name: "a chosen entry that is also saved as the result",
			File: officetest.Word(`<p><r><fldChar fldCharType="begin"><ffData><ddList><listEntry val="Yes"/></ddList></ffData></fldChar></r>
<r><t>Yes</t></r><r><fldChar fldCharType="end"/></r></p>`, nil),
			Markdown: "Yes",
		},
		{
			Name:     "a sign and a button",
			File:     officetest.Word(`<p><fldSimple instr="SYMBOL 109 \f &quot;Symbol&quot;"/><fldSimple instr="MACROBUTTON None [Name]"/></p>`, nil),
			Markdown: `μ\[Name\]`,
		},
		{
			Name:     "an old equation",
			File:     officetest.Word(`<p><fldSimple instr="EQ \f(1,2)"/></p>`, nil),
			Markdown: "",
			Unread:   `EQ field`,
		},
	})
}

func TestTables(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name: "a content control, and a merged cell",
			File: officetest.Word(`<sdt><sdtContent><tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr><p><r><t>A</t></r></p></tc><tc><p><r><t>B</t></r></p></tc></tr>
<tr><tc><p><r><t>1</t></r></p></tc><sdt><sdtContent><tc><p><r><t>2</t></r></p></tc></sdtContent></sdt><tc><p><r><t>3</t></r></p></tc></tr></tbl></sdtContent></sdt>`, nil),
			Markdown: "| A | | B |\n|---|---|---|\n| 1 | 2 | 3 |",
		},
		{
			Name: "a row that starts late, and a cell without a paragraph",
			File: officetest.Word(`<tbl><tr><tc><p><r><t>A</t></r></p></tc><tc><p><r><t>B</t></r></p></tc><tc><p><r><t>C</t></r></p></tc></tr>
<tr><trPr><gridBefore val="2"/></trPr><tc><p><r><t>3</t></r></p></tc></tr>
<tr><tc/><tc><p><r><t>2</t></r></p></tc></tr></tbl>`, nil),
			Markdown: "| A | B | C |\n|---|---|---|\n| | | 3 |\n| | 2 | |",
		},
	})
}

// item returns a paragraph at a level of one of the lists of withLists.
func item(list, level int, words string) string {
	return fmt.Sprintf(`<p><pPr><numPr><ilvl val="%d"/><numId val="%d"/></numPr></pPr><r><t>%s</t></r></p>`, level, list, words)
}

func withLists(paragraphs ...string) officetest.Parts {
	return officetest.Word(strings.Join(paragraphs, ""), officetest.Parts{
		"styles.xml": `<styles><style styleId="H2"><name val="heading 2"/><pPr><numPr><numId val="5"/></numPr></pPr></style></styles>`,
		"numbering.xml": `<numbering>
		<abstractNum abstractNumId="1"><styleLink val="Clauses"/>
			<lvl ilvl="0"><numFmt val="decimal"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="(%2)"/></lvl>
			<lvl ilvl="2"><numFmt val="bullet"/><lvlText val="o"/></lvl></abstractNum>
		<abstractNum abstractNumId="2"><numStyleLink val="Clauses"/></abstractNum>
		<abstractNum abstractNumId="3">
			<lvl ilvl="0"><start val="4"/><numFmt val="upperRoman"/><lvlText val="Article %1"/></lvl>
			<lvl ilvl="1"><pStyle val="H2"/><isLgl/><lvlText val="%1.%2"/></lvl>
			<lvl ilvl="2"><numFmt val="none"/><lvlText val="Note:%3"/></lvl></abstractNum>
		<num numId="1"><abstractNumId val="1"/></num>
		<num numId="2"><abstractNumId val="1"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>
		<num numId="3"><abstractNumId val="2"/></num>
		<num numId="4"><abstractNumId val="1"/><lvlOverride ilvl="0"><lvl ilvl="0"><numFmt val="upperLetter"/></lvl></lvlOverride></num>
		<num numId="5"><abstractNumId val="3"/></num></numbering>`,
	})
}

func TestLists(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name:     "letters within numbers",
			File:     withLists(item(1, 0, "One"), item(1, 1, "a"), item(1, 2, "dot"), item(1, 1, "b"), item(1, 0, "Two"), item(1, 1, "a")),
			Markdown: "1. One\n   - (a) a\n     - dot\n   - (b) b\n2. Two\n   - (a) a",
		},
		{
			Name:     "going on, and starting again",
			File:     withLists(item(1, 0, "One"), text("Between"), item(3, 0, "Two"), text("New"), item(2, 0, "One")),
			Markdown: "1. One\n\nBetween\n\n2. Two\n\nNew\n\n1. One",
		},
		{
			Name:     "a level that one list overrides",
			File:     withLists(item(4, 0, "First")),
			Markdown: "- A. First",
		},
		{
			Name:     "numbered headings",
			File:     withLists(item(5, 0, "Rent"), `<p><pPr><pStyle val="H2"/></pPr><r><t>When</t></r></p>`),
			Markdown: "- Article IV Rent\n\n## 4.1 When",
		},
		{
			Name:     "a label without a number",
			File:     withLists(item(5, 2, "Hot")),
			Markdown: "- Note: Hot",
		},
		{
			Name:     "a run-in heading keeps its number",
			File:     withLists(`<p><pPr><pStyle val="H2"/><rPr><vanish/><specVanish/></rPr></pPr><r><t>When</t></r></p>`),
			Markdown: "## 4.1 When",
		},
		{
			Name: "a deleted item takes no number",
			File: withLists(item(1, 1, "a"), `<p><pPr><numPr><ilvl val="1"/><numId val="1"/></numPr><rPr><del/></rPr></pPr>
<del><r><delText>old</delText></r></del></p>`, item(1, 1, "b")),
			Markdown: "- (a) a\n\n- (b) b",
		},
	})
}

func withChunk(name, content string) officetest.Parts {
	return officetest.Word(text("Before")+`<altChunk r:id="chunk"/>`+text("After"), officetest.Parts{name: content})
}

func TestInsertedFiles(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name:     "HTML",
			File:     withChunk("chunk.html", `<h2>Terms</h2><ul><li>See <a href="/a">this</a></ul><table><tr><th>A<th>B<tr><td>1<td>2</table>`),
			Markdown: "Before\n\n## Terms\n\n- See [this](http://a.test/a)\n\n| A | B |\n|---|---|\n| 1 | 2 |\n\nAfter",
		},
		{
			Name:     "plain text",
			File:     withChunk("chunk.txt", "Note: plain"),
			Markdown: "Before\n\n```\nNote: plain\n```\n\nAfter",
		},
		{
			Name:     "HTML under any name",
			File:     withChunk("chunk.dat", "<html><p>Inside"),
			Markdown: "Before\n\nInside\n\nAfter",
		},
		{
			Name: "a web archive with one long line",
			File: withChunk("chunk.mht", "MIME-Version: 1.0\nContent-Type: multipart/related;\n boundary=\"-=b\"\n\n---=b\n"+
				"Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"+
				"<p class=3D"+strings.Repeat("a", 5000)+">Caf=C3=A9\n---=b--\n"),
			Markdown: "Before\n\nCafé\n\nAfter",
		},
		{
			Name:     "a Word file",
			File:     withChunk("chunk.docx", officetest.Word(text("Inside"), nil).Zip()),
			Markdown: "Before\n\nInside\n\nAfter",
		},
		{
			Name:     "RTF",
			File:     withChunk("chunk.rtf", `{\rtf1 Inside}`),
			Markdown: "Before\n\nAfter",
			Unread:   `RTF`,
		},
		{
			Name:     "a missing one",
			File:     withChunk("other.html", ""),
			Markdown: "Before\n\nAfter",
			Unread:   `missing`,
		},
	})
}

func TestWhatIsLeftOut(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name:     "moved and deleted text",
			File:     officetest.Word(`<p><moveFrom><r><t>old</t></r></moveFrom><del><r><delText>gone</delText></r></del><moveTo><r><t>new</t></r></moveTo></p>`, nil),
			Markdown: "new",
		},
		{
			Name:     "a reading",
			File:     officetest.Word(`<p><r><ruby><rt><r><t>みず</t></r></rt><rubyBase><r><t>水</t></r></rubyBase></ruby></r></p>`, nil),
			Markdown: "水",
		},
		{
			Name: "the place and the second form of a text box",
			File: officetest.Word(`<p><r><AlternateContent><Choice><anchor><positionH><posOffset>914400</posOffset></positionH>
<txbxContent><p><r><t>Box</t></r></p></txbxContent></anchor></Choice>
<Fallback><txbxContent><p><r><t>Box</t></r></p></txbxContent></Fallback></AlternateContent></r></p>`, nil),
			Markdown: "Box",
		},
		{
			Name:     "text in an unknown element of a run",
			File:     officetest.Word(`<p><r><t>Known</t><x:new>Unknown</x:new></r></p>`, nil),
			Markdown: "Known",
			Unread:   `"x:new"`,
		},
		{
			Name:     "text in an unknown element of a table",
			File:     officetest.Word(`<tbl><x:caption>Unknown</x:caption></tbl>`, nil),
			Markdown: "",
			Unread:   `"x:caption"`,
		},
		{
			Name:     "an embedded object",
			File:     officetest.Word(`<p><r><object><OLEObject ProgID="Equation.3"/></object></r></p>`, nil),
			Markdown: "",
			Unread:   `embedded object`,
		},
	})
}

func TestAChartStandsBetweenTheWordsAroundIt(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{{
		File: officetest.Word(`<p><r><t>Before</t><drawing><chart r:id="chart"/></drawing><t>After</t></r></p>`,
			officetest.Parts{"chart.xml": "<chartSpace><title><rich><p><r><t>Sales</t></r></p></rich></title></chartSpace>"}),
		Markdown: "Before\n\nSales\n\nAfter",
	}})
}
