package html_test

import (
	"strings"
	"testing"
)

func TestStyleSheetsStrikeOutText(t *testing.T) {
	const body, strike = `<div class="bill" id="top"><p>pay <span class="c1 old" id="fee" data-change="was deleted">forty</span> crowns</p></div>`, "{text-decoration:line-through}"
	for sheet, want := range map[string]bool{
		".c1" + strike: true, "#fee" + strike: true, "SPAN.c1.old" + strike: true, "h1, .bill p > span" + strike: true, "p *" + strike: true,
		"<!-- /* {a} */ @import 'a.css'; .old { color: red; text-decoration-line: underline line-through } -->": true,
		"@media print { a {b:c} } @layer x { @media screen { .old" + strike + " } }":                            true,
		"#top .old" + strike + ".old.c1 {text-decoration:none}":                                                 true,
		".old {text-decoration:line-through !important} #fee {text-decoration:none}":                            true,

		`[data-change="was deleted"]` + strike: true, "span[data-change~=deleted][id^=f]" + strike: true, ".old[data-change]" + strike: true,
		":where(b, .old):not(.new, i *)" + strike: true, ":is(.bill > p) span" + strike: true, "body > * span" + strike: true,
		"@media only screen { .old {TEXT-DECORATION: LINE-THROUGH} }": true,
		".old" + strike + ":where(#fee) {text-decoration:none}":       true,

		":is(b, .old, i):hover" + strike: false, "b:not(i, span, u)" + strike: false, "span:not(.old)" + strike: false,
		"[data-change=deleted]" + strike: false, "[data-old]" + strike: false, "[title=', span,']" + strike: false, "b + span" + strike: false,
		"[data-change] {text-decoration:none} span" + strike: false,

		".c2" + strike: false, "b.old" + strike: false, ".bill > span" + strike: false, ".draft .old" + strike: false,
		".old:hover" + strike: false, ".old::after" + strike: false, "/* .old" + strike + " */": false,
		"@media print { .old" + strike + " }":          false,
		".old" + strike + ".c1 {text-decoration:none}": false,
		".old { &:hover" + strike + " }":               false,
	} {
		got := markdownOf(read(t, "<style>"+sheet+"</style>"+body))
		if strings.Contains(got, "pay ~~forty~~ crowns") != want {
			t.Errorf("%s: got %q", sheet, got)
		}
	}
	for _, source := range []string{
		`<style media="print">.old` + strike + "</style>" + body,
		"<style>.old" + strike + `</style><p class="old" style="text-decoration:none">forty`,
	} {
		if got := markdownOf(read(t, source)); strings.Contains(got, "~~") {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestAStyleAttributeInCapitalsStrikesOut(t *testing.T) {
	if got := markdownOf(read(t, `<p>pay <SPAN style="TEXT-DECORATION: line-through">forty</SPAN>`)); !strings.Contains(got, "~~forty~~") {
		t.Errorf("got %q", got)
	}
}
