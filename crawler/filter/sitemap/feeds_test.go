package sitemap

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestJSONAndRDFFeeds(t *testing.T) {
	const (
		version = `"version": "https:\/\/jsonfeed.org\/version\/1.1"`
		rdf     = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"`
		rss1    = `"http://purl.org/rss/1.0/"`
	)
	for name, c := range map[string]struct{ contentType, body, want string }{
		"JSON": {"application/json", "\uFEFF {" + version + `, "authors": [{"url": "/me"}], "next_url": "/older", "items": [
			{"id": 1, "url": "/a", "date_published": "2024-01-02T00:00:00Z", "date_modified": "2024-03-04T00:00:00Z"},
			{"id": "http://a.test/b", "external_url": "http://other.test/"}]}`, "/older(nested) /a@2024-03-04 http://a.test/b"},
		"JSON with sorted keys": {"", `{"home_page_url": "/", "items": [{"content_text": "` + strings.Repeat("x", 2*peekSize) + `", "url": "/a"}], ` + version + `}`, "/a"},
		"JSON by its type":      {"application/feed+json", `{"items": [{"url": "/a"}]}`, "/a"},
		"JSON without items":    {"", `{"items": null, ` + version + `}`, ""},
		"JSON cut short":        {"", `{` + version + `, "items": [{"url": "/a"}, {"url": "/b`, "/a " + errBadJSON.Error()},
		"other JSON":            {"application/json", `{"version": 2, "items": [{"url": "/a"}]}`, "no listing"},

		"RDF with a prefix for RSS": {"", rdf + ` xmlns:rss=` + rss1 + `><rss:channel/><rss:item><rss:link>/a</rss:link></rss:item></rdf:RDF>`, "/a"},
		"RDF that names RSS below":  {"", rdf + `><channel xmlns=` + rss1 + `><link>/</link></channel><item><link>/a</link></item></rdf:RDF>`, "/a"},
		"RDF with items first":      {"", rdf + `><item xmlns=` + rss1 + `><link>/a</link></item></rdf:RDF>`, "/a"},
		"RDF with another prefix":   {"", `<r:RDF xmlns=` + rss1 + `><item r:about="http://a.test/a"/><item><link r:resource="/b"/></item></r:RDF>`, "http://a.test/a /b"},
		"RSS 1.1":                   {"", `<Channel xmlns="http://purl.org/net/rss1.1#"><items><item><link>/a</link></item></items></Channel>`, "/a"},
		"other RDF":                 {"", rdf + `><foaf:Person><link>/a</link></foaf:Person></rdf:RDF>`, "no listing"},
	} {
		got := "no listing"
		if Sniff(c.contentType, []byte(c.body[:min(len(c.body), peekSize)])) {
			listing, err := Read(strings.NewReader(c.body), c.contentType, nil)
			if err != nil || !listing.Feed {
				t.Errorf("%s: got %+v, %v", name, listing, err)
			}
			got = summarize(listing)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func summarize(listing Listing) string {
	var text strings.Builder
	for _, entry := range listing.Entries {
		text.WriteString(entry.URL)
		if entry.Nested {
			text.WriteString("(nested)")
		}
		if !entry.Modified.IsZero() {
			fmt.Fprint(&text, "@", entry.Modified.Format(time.DateOnly))
		}
		text.WriteString(" ")
	}
	return strings.TrimSpace(text.String() + listing.Problem)
}
