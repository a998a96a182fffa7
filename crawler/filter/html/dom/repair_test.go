package dom_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// requireBodies checks the outline of the body that each source gives.
func requireBodies(t *testing.T, bodies map[string]string) {
	t.Helper()
	for source, want := range bodies {
		if got := bodyOf(parse(t, "<body>"+source)); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", source, got, want)
		}
	}
}

// beyondTheLimits returns what puts the markup after it beyond each limit of a tree.
func beyondTheLimits() map[string]string {
	return map[string]string{"depth": strings.Repeat("<div>", dom.MaxDepth), "nodes": strings.Repeat("<br>", dom.MaxNodes)}
}

func TestNothingWithinNoscriptOutlivesIt(t *testing.T) {
	requireBodies(t, map[string]string{
		`<noscript><iframe src="x"/></noscript>b`:   "noscript(iframe()) b",
		`<noscript><style>a</NOSCRIPT >b`:           "noscript(style(a)) b",
		`<noscript><table><td>a</noscript>b`:        "noscript(table(tbody(tr(td(a))))) b",
		`<noscript><template>a</noscript>b`:         "noscript(template(a)) b",
		`<noscript><!-- a</noscript>b`:              "noscript() b",
		`<noscript><img alt="a></noscript>b`:        "noscript() b",
		`<noscript><noscript>a</noscript>b`:         "noscript(noscript(a)) b",
		`<noframes><script>a</noframes>b`:           "noframes(script(a)) b",
		`<div><noscript></div>a</noscript>b</div>c`: "div(noscript(a) b) c",
		`<li><noscript><li>a</noscript>b`:           "li(noscript(li(a)) b)",
		`<div><noscript>never ended</div>b`:         "div(noscript(never ended)) b",
	})
	if got := bodyOf(parse(t, "<head><noscript><body><p>a</p>b</noscript>c")); got != "p(a) b c" {
		t.Errorf("a body within noscript: got %s", got)
	}
	for limit, start := range beyondTheLimits() {
		if got := parse(t, start+"<noscript><iframe></noscript><i>b").Root().Text(); strings.TrimSpace(got) != "b" {
			t.Errorf("beyond the limit of %s: got %q", limit, got)
		}
	}
}

func TestUnclosedTablesAndListsOfOptionsDoNotHoldThePage(t *testing.T) {
	requireBodies(t, map[string]string{
		"<div><td>a<td>b</div>c":             "div(td() a td() b) c",
		"<caption>a":                         "caption() a",
		"<table><div><b><tr><span><td>a":     "table(div(b()) tbody(tr(span() td(a))))",
		"<select><option>a<textarea>b":       "select(option(a)) textarea(b)",
		"<table><td><template><b><td>a</b>b": "table(tbody(tr(td(template(b(td() a) b)))))",
	})
}

func TestObsoleteElementsWithoutAnEndTagDoNotHoldThePage(t *testing.T) {
	requireBodies(t, map[string]string{"<bgsound hidden><basefont><keygen>a": "bgsound() basefont() keygen() a"})
}

func TestAFormThatBrowsersLeaveEmptyHoldsItsFieldsButHidesNothing(t *testing.T) {
	const form = `<form hidden aria-hidden=true action=cart style="display:none" class=hide>`
	for before, want := range map[string]string{
		"<table>":                     "action class",
		"<table><tr>":                 "action class",
		"<form><table><td>":           "action class",
		"<table><td>":                 "hidden aria-hidden action style class",
		"<form><div></form>":          "hidden aria-hidden action style class",
		"<form><template><table><td>": "hidden aria-hidden action style class",
	} {
		tree := parse(t, before+form+"a")
		holder := tree.At(int32(tree.Len() - 1)).Parent()
		var names []string
		for name := range holder.Attributes() {
			names = append(names, string(name))
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("after %s: the text is in an element with %q, want %q", before, got, want)
		}
	}
	requireBodies(t, map[string]string{"<table><form><tr><td>a": "table(form(tr(td(a))))"})
}

func TestABlockEndsADrawingUnlessItIsInAForeignObject(t *testing.T) {
	requireBodies(t, map[string]string{
		"<svg><title>a<p>b":        "svg(title(a)) p(b)",
		"<svg><g></p>a":            "svg(g()) p() a",
		"<svg><foreignObject><p>a": "svg(foreignobject(p(a)))",
	})
}

func TestAMisnestedLinkIsNotRepeatedWithoutAText(t *testing.T) {
	var texts []string
	for a := range parse(t, "<a href=x> <div> <p>a</a>b").Find(atom.A) {
		if a.Has("href") {
			texts = append(texts, a.Text())
		}
	}
	if len(texts) != 1 || texts[0] != "a" {
		t.Errorf("the links have the texts %q", texts)
	}
}

func TestRepairsOfMisnestingAreBounded(t *testing.T) {
	const n = 100
	source := strings.Repeat("<b>", n) + strings.Repeat("<div>", n) + "a" + strings.Repeat("</b>", n) + "b"
	tree := parse(t, source)
	if tree.Len() > 4*n || tree.At(int32(tree.Len()-1)).Within(atom.B) {
		t.Errorf("%d nodes: %.200s", tree.Len(), bodyOf(tree))
	}
}

func TestCDATAIsTextOnlyInXMLAndInForeignElements(t *testing.T) {
	const section, text = "<![CDATA[a<b>&lt;]]>", "a<b>&lt;"
	sources := map[string]string{
		"<pre>" + section + "</pre>c":              "pre(" + text + ") c",
		"<pre><![CDATA[" + text:                    "pre(" + text + ")",
		"<body><title>" + section + "</title>c":    "title(" + text + ") c",
		"<textarea>" + section + "<p></textarea>c": "textarea(" + text + " p()) c",
	}
	parseXML := func(source string) *dom.Tree {
		tree := new(dom.Tree)
		if err := tree.Parse(t.Context(), []byte(source), true); err != nil {
			t.Fatal(err)
		}
		return tree
	}
	for source, want := range sources {
		if got := bodyOf(parseXML(source)); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
	starts := beyondTheLimits()
	starts["depth, in a segment"] = strings.Repeat("<div>", 200) + `<template id="P:0"/>` + strings.Repeat("</div>", 200) +
		`<div id="S:0">` + strings.Repeat("<div>", 200)
	for limit, start := range starts {
		if got := strings.TrimSpace(parseXML(start + section).Root().Text()); got != text {
			t.Errorf("beyond the limit of %s: got %q", limit, got)
		}
	}
	requireBodies(t, map[string]string{"<p><![CDATA[a]]>b": "p(b)", "<math>" + section + "</math>c": "math(" + text + ") c"})
}

func TestALinkWithinACardDoesNotSplitTheLinkAroundIt(t *testing.T) {
	requireBodies(t, map[string]string{"<a>a<div>b<a>c</a>d</div>e": "a(a div(b a(c) d)) e"})
}

// BenchmarkRepairs shows that the cost of a byte does not grow with the page.
func BenchmarkRepairs(b *testing.B) {
	deep := strings.Repeat("<div>", 100)
	for name, c := range map[string]struct{ start, unit, end string }{
		"unclosed noscripts": {"", "<div><noscript></div>", ""},
		"nested noscripts":   {"", "<div><noscript></div>", "</noscript>"},
		"many misnestings":   {"", strings.Repeat("<b>", 100) + deep + strings.Repeat("</b>", 100) + strings.Repeat("</div>", 100), ""},
		"long misnesting":    {strings.Repeat("<b>", 200) + "<div>", "<br>x", strings.Repeat("</b>", 200)},
		"stray cells":        {deep, "<td>x", ""},
		"drawings":           {"<svg>" + strings.Repeat("<g>", 200), "<style></style><![CDATA[]]>", ""},
	} {
		for _, size := range []int{1 << 16, 1 << 20} {
			source := []byte(c.start + strings.Repeat(c.unit, size/len(c.unit)) + c.end)
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				var tree dom.Tree
				for b.Loop() {
					if err := tree.Parse(b.Context(), source, false); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
