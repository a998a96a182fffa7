package odt

import (
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office/officetest"
)

func file(body string) officetest.Parts {
	return officetest.Parts{
		"content.xml": `<document-content xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"><body><text>` + body + "</text></body></document-content>",
		"styles.xml": `<document-styles><font-face name="Symbol1" font-family="'Symbol'"/>
			<style family="text" name="Greek"><text-properties font-name="Symbol1"/></style>
			<style family="text" name="Hidden"><text-properties display="none"/></style>
			<style family="text" name="Answer" parent-style-name="Hidden"/>
			<style family="text" name="Shown" parent-style-name="Hidden"><text-properties display="true"/></style>
			<style family="paragraph" name="Unnumbered" list-style-name=""/>
			<outline-style><outline-level-style level="2" num-format="1" num-prefix="§ "/></outline-style>
			<list-style name="Clauses"><list-level-style-number level="1" num-format="1" num-suffix="."/>
				<list-level-style-number level="2" num-format="a" num-prefix="(" num-suffix=")"/>
				<list-level-style-number level="3" num-format="i" display-levels="3"/></list-style></document-styles>`,
		"Formula/content.xml": `<m:math><m:semantics><m:mfrac><m:mi>a</m:mi><m:msqrt><m:mo>&lt;</m:mo></m:msqrt></m:mfrac>
			<m:annotation encoding="StarMath 5.0">a over b</m:annotation></m:semantics></m:math>`,
		"Binomial/content.xml": `<math><mfenced open="[" close="]"><mfrac linethickness="0"><mi>n</mi><mi>k</mi></mfrac></mfenced></math>`,
		"Chart/content.xml":    "<document-content><body><chart><p>Sales</p></chart></body></document-content>",
		"Loop/content.xml":     `<document-content><chart><p>Again</p><object href="./Loop"/></chart></document-content>`,
		"Sheet/content.xml":    "<document-content><body><spreadsheet><p>Sales</p></spreadsheet></body></document-content>",
	}
}

func TestText(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name:     "the title as a field, and not that of a picture",
			File:     file(`<p><text:title>Manual</text:title><frame><svg:title>Logo</svg:title><svg:desc>A bird</svg:desc></frame></p>`),
			Markdown: "Manual",
		},
		{
			Name:     "signs in Symbol",
			File:     file(`<p>5 <span style-name="Greek">m</span>g</p>`),
			Markdown: "5 μg",
		},
		{
			Name: "hidden by a style, a condition or a section",
			File: file(`<p><span style-name="Answer">a</span><span style-name="Shown">Shown</span><hidden-text is-hidden="true">b</hidden-text></p>
<section display="none"><p>c</p></section>`),
			Markdown: "Shown",
		},
		{
			Name: "notes, but not that of hidden text",
			File: file(`<p><span style-name="Hidden"><note><note-body><p>a</p></note-body></note></span>
Text<note><note-citation>2</note-citation><note-body><p>Note</p></note-body></note></p>`),
			Markdown: "Text\\[1\\]\n\n\\[1\\] Note",
		},
		{
			Name:     "an equation and a chart",
			File:     file(`<p><frame><object href="./Formula"/></frame><frame><object href="./Chart"/></frame></p>`),
			Markdown: `$\frac{a}{\sqrt{<}}$` + "\n\nSales",
		},
		{
			Name:     "a chart that holds itself",
			File:     file(`<p><frame><object href="./Loop"/></frame></p>`),
			Markdown: "Again",
			Unread:   "an embedded object",
		},
		{
			Name:     "an equation's brackets, and a fraction without a bar",
			File:     file(`<p><frame><object href="./Binomial"/></frame></p>`),
			Markdown: `$[\genfrac{}{}{0pt}{}{n}{k}]$`,
		},
		{
			Name: "a form's controls",
			File: file(`<forms><form><checkbox id="a" label="Yes" current-state="checked"/><text id="b" current-value="Li"/>
<listbox id="c"><option label="Red"/><option label="Blue" current-selected="true"/></listbox></form></forms>
<p><control control="a"/><control control="b"/><control control="c"/></p>`),
			Markdown: "☒ Yes Li Blue",
		},
		{
			Name: "a form's fields from Word",
			File: file(`<p><fieldmark type="vnd.oasis.opendocument.field.FORMCHECKBOX"><param name="Checkbox_Checked" value="true"/></fieldmark>
<fieldmark><param name="Dropdown_ListEntry" value="Yes"/><param name="Dropdown_ListEntry" value="No"/>
<param name="Dropdown_Selected" value="1"/></fieldmark></p>`),
			Markdown: "☒ No",
		},
		{
			Name: "a table with a title and a header",
			File: file(`<table><title>Prices</title><table-header-rows><table-row><table-cell><p>A</p></table-cell><table-cell><p>B</p></table-cell></table-row></table-header-rows>
<table-row><covered-table-cell/><table-cell><p>2</p></table-cell></table-row></table>`),
			Markdown: "| A | B |\n|---|---|\n| | 2 |",
		},
		{
			Name:     "comments and deletions",
			File:     file(`<tracked-changes><p>a</p></tracked-changes><p>Text<annotation><creator>b</creator><p>c</p></annotation></p>`),
			Markdown: "Text",
		},
		{
			Name:     "text in an unknown element",
			File:     file(`<x:new>Unknown</x:new>`),
			Markdown: "",
			Unread:   `"x:new"`,
		},
		{
			Name:     "an embedded workbook",
			File:     file(`<p><frame><object href="./Sheet"/></frame></p>`),
			Markdown: "",
			Unread:   `embedded object`,
		},
	})
}

func TestLists(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name: "letters within numbers",
			File: file(`<list style-name="Clauses"><list-item><p>One</p>
<list><list-item><p>a</p><list><list-item><p>i</p></list-item></list></list-item><list-item><p>b</p></list-item></list><p>More</p></list-item>
<list-item><p>Two</p></list-item></list>`),
			Markdown: "1. One\n   - (a) a\n     - 1.a.i i\n   - (b) b\n\n   More\n2. Two",
		},
		{
			Name: "going on from a named list, and from a given number",
			File: file(`<list id="a" style-name="Clauses"><list-item><p>One</p></list-item></list><p>A</p>
<list style-name="Clauses"><list-item start-value="7"><p>Seven</p></list-item></list><p>B</p>
<list continue-list="a" style-name="Clauses"><list-item><p>Two</p></list-item></list>`),
			Markdown: "1. One\n\nA\n\n7. Seven\n\nB\n\n2. Two",
		},
		{
			Name: "numbered headings",
			File: file(`<h outline-level="2">Rent</h><h outline-level="2" style-name="Unnumbered">Note</h>
<h outline-level="2"><number>§ 2</number>Term</h><list style-name="Clauses"><list-item><h>Annex</h></list-item></list>`),
			Markdown: "## § 1 Rent\n\n## Note\n\n## § 2 Term\n\n# 1. Annex",
		},
	})
}
