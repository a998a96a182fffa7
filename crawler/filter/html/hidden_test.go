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

func TestAHiddenTableHidesOnlyItsCells(t *testing.T) {
	pages := newFilter(t, []string{"main"}, []string{".advert"})
	for _, c := range []struct{ source, want string }{
		{"<table hidden><caption>secret<tr><td>secret</td></tr><p>Open daily", "Open daily"},
		{"<table class=sr-only><thead><tr><th>secret</th></tr>Open <b>daily</b>", "Open daily"},
		{"<table hidden><form><tr><td>secret</td></tr><p>Open daily<p class=advert>Buy", "Open daily"},
		{"<table><tr hidden><td>secret</td><p>Open daily", "Open daily"},
		{"<p>Open daily</p><table hidden><tr><td>secret<p>The cell goes on", "Open daily"},
	} {
		if got := readWith(t, pages, []byte("<main>"+c.source), htmlType).Text; got != c.want {
			t.Errorf("%s: got %q", c.source, got)
		}
	}
}

func TestAButtonThatIsNeverClosedTakesNoTextWithIt(t *testing.T) {
	paragraphs := strings.Repeat("<p>The museum is open on all days of the week, from nine in the morning until dusk.</p>", 3)
	page := read(t, "<main><h1>Visit us</h1>"+paragraphs+`<button class="close"/>`+strings.ReplaceAll(paragraphs, "museum", "garden")+"</main>")
	if !strings.Contains(page.Text, "The garden is open") {
		t.Errorf("got %q", page.Text)
	}
}
