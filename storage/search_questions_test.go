package storage

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// crawlOf stores a page for each text. A text may start with its language and a colon.
func crawlOf(t *testing.T, texts ...string) (b *testCrawl, urls []string) {
	t.Helper()
	urls = pageURLs(len(texts))
	b = newTestCrawl(t, urls)
	for i, text := range texts {
		b.record(visitIn(t, urls[i], text))
	}
	return b, urls
}

func visitIn(t *testing.T, url, text string) *visit.Visit {
	t.Helper()
	lang, rest, declares := strings.Cut(text, ": ")
	if !declares {
		return textVisit(t, url, text)
	}
	v := textVisit(t, url, rest)
	v.Document.Facts.Lang = lang
	return v
}

func TestSearchFindsOtherFormsInThePagesLanguage(t *testing.T) {
	b, urls := crawlOf(t, "Deploying behind proxies", "de-AT: Verträge kündigen", "es: Instalación de red",
		"Die Häuser sind alt, und sie werden von den Mietern nicht geheizt", "de: Deploying")
	b.wantFound("How do I deploy behind a proxy?", urls[0])
	b.wantFound("vertrag", urls[1])
	b.wantFound("instalaciones", urls[2])
	b.wantFound("instalacion", urls[2])
	b.wantFound("Haus", urls[3])
	b.wantFound(`"deploy"`)
	b.wantFound(`"behind proxy"`)

	b.record(visitIn(t, urls[4], "en: Deploying"))
	b.wantFound("deploy", urls[4], urls[0])
}

func TestSearchPutsPagesWithAllWordsFirstAndNamesWhatOthersLack(t *testing.T) {
	b, urls := crawlOf(t, "heron heron heron", "heron weir "+testweb.Prose(1, 300), "weir", "weir mill", "egret")
	results := b.search(SearchRequest{Query: "Where is the Heron's weir?"})
	var got []string
	for _, m := range results.Matches {
		got = append(got, m.URL+" "+strings.Join(m.Missing, ","))
	}
	if diff := cmp.Diff([]string{urls[1] + " ", urls[0] + " weir", urls[2] + " Heron", urls[3] + " Heron"}, got); diff != "" {
		t.Error(diff)
	}
	if results.Total != 4 || results.Complete != 1 {
		t.Errorf("got %d matches, and %d with all words", results.Total, results.Complete)
	}
	b.wantFound(`heron "weir mill"`, urls[3])
}

func TestSearchKeepsTheStopWordsThatAreMeant(t *testing.T) {
	b, urls := crawlOf(t, "a while loop here", "a for loop here", "the where clause", "the having clause", "to be or not")
	b.wantFound("for loop", urls[1], urls[0])
	b.wantFound("what is a HAVING clause", urls[3], urls[2])
	b.wantFound("not to be", urls[4])
}

func TestSearchRaisesWordsInARowAndRepeatedOnes(t *testing.T) {
	b, urls := crawlOf(t, "layer of the boundary", "of the boundary layer", "wing", "tail")
	b.wantFound("boundary layer", urls[1], urls[0])
	b.wantFound("wing tail and tails", urls[3], urls[2])
}

func TestSearchTakesApartWhatNoPageHasWhole(t *testing.T) {
	b, urls := crawlOf(t, "set max_connections", "max of all connections", "反向代理的配置", "理发")
	b.wantFound("max_connections", urls[0])
	b.wantFound("connections-max", urls[0], urls[1])
	b.wantFound("如何配置反向代理？", urls[2])
}

func TestSearchUnderAPrefixTakesCopiesForCanonicalsOutside(t *testing.T) {
	const v1, v2 = "http://a.test/v1/", "http://a.test/v2/"
	urls := []string{v1 + "same", v1 + "near", v1 + "own", v2 + "same", v2 + "near"}
	texts := []string{"heron", testweb.Prose(1, 400) + "\nwait 30 seconds", "heron only here", "heron", testweb.Prose(1, 400) + "\nwait 60 seconds"}
	b := newTestCrawl(t, urls)
	for i, url := range urls {
		b.record(textVisit(t, url, texts[i]))
	}
	for _, test := range []struct{ under, query, want string }{
		{v1, "heron", v1 + "same;" + v1 + "own;"},
		{v2, "heron", v2 + "same" + v1 + "same;"},
		{v2, "wait 30", v2 + "near" + v1 + "near30;"},
		{v2, `"30 seconds"`, ""},
		{v2, `"60 seconds"`, v2 + "near" + v1 + "near;"},
		{"http://a.test/v", "wait 30 seconds", v1 + "near;" + v2 + "near" + v1 + "near30;"},
		{"http://b.test/", "heron", ""},
	} {
		var got strings.Builder
		for _, m := range b.search(SearchRequest{Query: test.query, Under: []string{test.under}}).Matches {
			got.WriteString(m.URL + m.CopyOf + strings.Join(m.Missing, ",") + ";")
		}
		if got.String() != test.want {
			t.Errorf("%q under %s: got %q, want %q", test.query, test.under, got.String(), test.want)
		}
	}
}

func TestSearchFindsAVariantByItsOwnWords(t *testing.T) {
	terms := func(days string) string {
		return "heron " + testweb.Prose(1, 400) + "\nWe keep data for " + days + " days"
	}
	b, urls := crawlOf(t, terms("30"), terms("60"))
	b.wantFound("heron", urls[0])
	matches := b.search(SearchRequest{Query: `"for 60 days"`}).Matches
	if len(matches) != 1 || matches[0].URL != urls[1] || matches[0].CopyOf != urls[0] || matches[0].Copies != 0 {
		t.Fatalf("got %+v", matches)
	}
	b.record(textVisit(t, urls[1], terms("90")))
	b.wantFound("60")
	b.wantFound("90", urls[1])
	b.record(textVisit(t, urls[1], terms("30")))
	b.wantFound("90")
}

func TestSearchTakesAQueryForTheMainLanguageUnlessItIsPlainlyAnother(t *testing.T) {
	b, urls := crawlOf(t, "en: man page format", "en: format of a page", "de: Format wählen")
	if got := b.foundWhole("man page format"); len(got) != 1 || got[0] != urls[0] {
		t.Errorf("an English query: got %q", got)
	}
	if got := b.foundWhole("Wie kann man das Format wählen?"); len(got) != 1 || got[0] != urls[2] {
		t.Errorf("a German query: got %q", got)
	}
}
