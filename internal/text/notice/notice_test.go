package notice

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestShape(t *testing.T) {
	probe := Shape("Nichts unter /zq81kfw. Anfrage 17", "https://example.org/zq81kfw")
	for url, text := range map[string]string{
		"https://example.org/a":               "Nichts unter /a. Anfrage 2",
		"https://example.org/Alt/caf%C3%A9/":  "Nichts unter /Alt/café/. Anfrage 3",
		"https://example.org/find?q=red+fox":  "Nichts unter /find?q=red fox. Anfrage 40",
		"https://example.org/old/page.html":   "Nichts unter page.html. Anfrage 5",
		"https://example.org/100%/caf%C3%A9x": "Nichts unter /100%/caf%C3%A9x. Anfrage 6",
	} {
		if got := Shape(text, url); got != probe || got == 0 {
			t.Errorf("%q at %s has shape %x, want %x", text, url, got, probe)
		}
	}
	if Shape("Etwas unter /a. Anfrage 2", "https://example.org/a") == probe {
		t.Error("other words have the same shape")
	}
	for _, long := range []string{strings.Repeat("long ", 400), strings.Repeat("鳥", 700)} {
		if Shape(long, "https://example.org/") != 0 {
			t.Errorf("%.20q… is not brief, but has a shape", long)
		}
	}
}

func TestGist(t *testing.T) {
	if got, want := Gist("No. 12: Events in May, at /cal/2031 (id 9f3a)", "http://a.test/cal/2031"), "no events in may at id fa "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASignatureAllowsForAnIDButNotForOtherWords(t *testing.T) {
	const apology = "We are working on %s right now, and will be back as soon as we can. Thank you for your patience. Please quote the request %s if you write to us."
	sign := func(format, path, id string) Signature {
		return SignatureOf(fmt.Sprintf(format, path, id), "http://a.test"+path)
	}
	first := sign(apology, "/shop/red-kettle", "550e8400-e29b-41d4-a716-446655440000")
	if !first.Resembles(sign(apology, "/about-us", "f47ac10b-58cc-4372-a567-0e02b2c3d479")) {
		t.Error("one notice for two requests is taken for two")
	}
	if first.Resembles(sign("We are working on %s, a kettle that boils in a minute and switches itself off. Its number is %s.", "/k", "7")) {
		t.Error("another text is taken for the notice")
	}
	if figures := SignatureOf("24.00", ""); figures.Resembles(SignatureOf("19.00", "")) {
		t.Error("texts without words resemble each other")
	}
}

func TestALongNoticeMayKeepEachPagesHeadline(t *testing.T) {
	under := func(page string, headline int) Signature {
		return SignatureOf(testweb.Prose(page, headline)+"\n"+testweb.Prose("notice", 90), "")
	}
	if !under("a", 16).Resembles(under("b", 16)) || under("a", 60).Resembles(under("b", 60)) {
		t.Error("a headline parts two notices, or a paragraph does not")
	}
}
