package sitemap

import (
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

func TestAnEntryHasItsAlternates(t *testing.T) {
	listing, err := Read(strings.NewReader(`<urlset><url>
		<xhtml:link rel="alternate" hreflang="de" href="https://a.test/de?a=1&amp;b=2"/>
		<loc>https://a.test/en</loc>
		<x:link rel="Alternate" hreflang="fr" href="/fr"></x:link>
		<xhtml:link rel="alternate" media="only screen" href="https://m.a.test/en"/>
		</url><url><loc>https://a.test/other</loc></url></urlset>`), "text/xml", nil)
	expect.NoError(t, err)
	expect.Equal(t, "entries", listing.Entries, []Entry{
		{URL: "https://a.test/en", Alternates: []Alternate{{"https://a.test/de?a=1&b=2", "de"}, {"/fr", "fr"}}},
		{URL: "https://a.test/other"},
	})
}
