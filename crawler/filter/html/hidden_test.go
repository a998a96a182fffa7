package html_test

import (
	"strings"
	"testing"
)

func TestHiddenLabelsDoNotAddUpToAHiddenPage(t *testing.T) {
	product := `<div><p>Blue kettle</p><span style="display: none">Sold out</span></div>`
	page := read(t, "<main>"+strings.Repeat(product, 200)+"</main>")
	if !strings.Contains(page.Text, "Blue kettle") || strings.Contains(page.Text, "Sold out") {
		t.Errorf("got %.80q", page.Text)
	}
}
