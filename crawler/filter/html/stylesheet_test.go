package html_test

import (
	"strings"
	"testing"
)

func TestStyleSheetsStrikeOutText(t *testing.T) {
	const body, strike = `<div class="bill" id="top"><p>pay <span class="c1 old" id="fee">forty</span> crowns</p></div>`, "{text-decoration:line-through}"
	for sheet, want := range map[string]bool{
		".c1" + strike: true, "#fee" + strike: true, "SPAN.c1.old" + strike: true, "h1, .bill p > span" + strike: true, "p *" + strike: true,
		"<!-- /* {a} */ @import 'a.css'; .old { color: red; text-decoration-line: underline line-through } -->": true,
		"@media print { a {b:c} } @layer x { @media screen { .old" + strike + " } }":                            true,
		"#top .old" + strike + ".old.c1 {text-decoration:none}":                                                 true,
		".old {text-decoration:line-through !important} #fee {text-decoration:none}":                            true,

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
