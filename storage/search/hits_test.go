package search

import (
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

func TestBestSection(t *testing.T) {
	section := func(anchor, heading, text string) document.Section {
		return document.Section{Anchor: anchor, Heading: heading, Text: heading + "\n" + text}
	}
	sections := []document.Section{
		section("lib.send", "lib.send(file) → Response", "Makes a response. The response streams a file, and the response is cached."),
		section("lib.Response", "class lib.Response(body, status, headers)", "What a view returns."),
		section("lib.Response.data", "data", "The body of the response."),
		section("cookies", "Cookies", "A response may set them."),
	}
	for query, want := range map[string]string{
		"Response": "lib.Response", "streaming responses": "lib.send", "response cookie": "cookies", "Response.data": "lib.Response.data", "egret": "",
	} {
		if got, _ := lookupOf(query).bestSection(sections, "en"); got.Anchor != want {
			t.Errorf("%q: got %q, want %q", query, got.Anchor, want)
		}
	}
}
