package report

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

func (shared sample) testFindTakesURLsAsPeopleTypeThem(t *testing.T) {
	c := shared.crawl
	url := c.URL("/story")
	bare := strings.TrimPrefix(url, "http://")
	for _, typed := range []string{url, bare, "/story", "https://" + bare, url + "/", url + "#top", url + "?utm_source=mail", " <" + url + "> "} {
		expect.Equal(t, typed, find(t, c, typed).URL, url)
	}
	for typed, hint := range map[string]string{
		"/stor":            "the nearest known URL is /story",
		"/something":       "no URL like it is known, and the crawl starts at /",
		"unknown.test/":    "no URL like it is known",
		"ftp://files.test": "give an http or https URL",
		"":                 "give an http or https URL",
	} {
		_, err := Find(t.Context(), c.DB, typed)
		if !errors.Is(err, ErrNotFound) {
			t.Fatalf("%q gave %v, want ErrNotFound", typed, err)
		}
		contains(t, c.Local(err.Error()), hint)
	}
}

func (shared sample) testPagesPassAFilter(t *testing.T) {
	c := shared.crawl
	for filter, want := range map[Filter][]string{
		{State: "redirect"}:                {"/hop-1", "/hop-2", "/moved"},
		{State: "unknown"}:                 nil,
		{Reason: "HTTP 404 Not Found"}:     {"/gone"},
		{Host: "Elsewhere.test"}:           {"http://elsewhere.test/"},
		{Text: "TWINS"}:                    {"/twin-1", "/twin-2"},
		{Text: "%"}:                        nil,
		{Text: "' OR 1 --"}:                nil,
		{Role: "copy"}:                     {"/first", "/reprint"},
		{Role: "exact copy"}:               {"/first"},
		{Role: "near copy"}:                {"/reprint"},
		{Role: "changed"}:                  {"/news"},
		{Role: "noindex"}:                  {"/hidden"},
		{Role: "sitemap or feed"}:          {"/sitemap.xml"},
		{Role: "canonical", Text: "/hidd"}: {"/hidden"},
		{Role: "document", Text: "/hidd"}:  nil,
	} {
		filter.Order = "url"
		pages, total, err := Pages(t.Context(), c.DB, filter, Window{})
		expect.NoError(t, err)
		if got := paths(c, pages); !slices.Equal(got, want) || total != len(want) {
			t.Errorf("%+v gave %q of %d, want %q", filter, got, total, want)
		}
	}
	for _, layer := range statusOf(t, c.DB).Layers {
		_, total, err := Pages(t.Context(), c.DB, Filter{Layer: layer.Layer.String()}, Window{Limit: 1})
		expect.NoError(t, err)
		expect.Equal(t, "pages in "+layer.Layer.String(), total, layer.Pages)
	}
}

func (shared sample) testWindowsCoverAllPagesInEachOrder(t *testing.T) {
	c := shared.crawl
	firsts := map[string]string{"rank": "/best", "last changed": "/news", "first seen": "/", "url": "/"}
	for _, order := range Orders() {
		all, _, err := Pages(t.Context(), c.DB, Filter{Order: order}, Window{})
		expect.NoError(t, err)
		if want, ok := firsts[order]; ok {
			expect.Equal(t, "first by "+order, c.Local(all[0].URL), want)
		}
		var joined []Page
		for offset := 0; offset < len(all)+8; offset += 8 {
			part, total, err := Pages(t.Context(), c.DB, Filter{Order: order}, Window{offset, 8})
			expect.NoError(t, err)
			expect.Equal(t, "total", total, len(all))
			joined = append(joined, part...)
		}
		expect.Equal(t, "pages by "+order, paths(c, joined), paths(c, all))
	}
}

func (shared sample) testLinksAndFetchesOfAPage(t *testing.T) {
	c := shared.crawl
	ends := func(path string, d Direction) (all []string) {
		links, _, err := Links(t.Context(), c.DB, find(t, c, path).ID, d, Window{})
		expect.NoError(t, err)
		for _, link := range links {
			all = append(all, c.Local(link.URL)+" "+link.Anchor)
		}
		return all
	}
	expect.Equal(t, "links from /story", ends("/story", Outbound), []string{"/best ", "/ ", "/gone "})
	expect.Equal(t, "links to /news", ends("/news", Inbound), []string{"/ The news"})

	fetches, total, err := Fetches(t.Context(), c.DB, find(t, c, "/news").ID, Window{Limit: 1})
	expect.NoError(t, err)
	if total != 2 || len(fetches) != 1 || !fetches[0].Changed || fetches[0].Status != 200 {
		t.Errorf("the last of %d fetches is %+v, want the second, with a change", total, fetches)
	}
}

func (shared sample) testClasses(t *testing.T) {
	c := shared.crawl
	var got [][]string
	for class, err := range Classes(t.Context(), c.DB, Window{}, Window{}) {
		expect.NoError(t, err)
		got = append(got, append(paths(c, []Page{class.Canonical, class.Copies[0].Page}), class.Copies[0].Duplicate))
		expect.Equal(t, "copies", len(class.Copies), 1)
		expect.Equal(t, "code", []string{class.Code}, rows(t, c, `SELECT class FROM classes WHERE canonical_url = '`+class.Canonical.URL+`'`))
	}
	expect.Equal(t, "classes", got, [][]string{{"/best", "/first", "exact"}, {"/story", "/reprint", "near"}})

	class, err := ClassOf(t.Context(), c.DB, find(t, c, "/first").ID, Window{})
	expect.NoError(t, err)
	expect.Equal(t, "the canonical of /first", c.Local(class.Canonical.URL), "/best")
	for path, want := range map[string]int{"/best": 1, "/story": 0} {
		elections, err := Elections(t.Context(), c.DB, find(t, c, path).ID, 10)
		expect.NoError(t, err)
		expect.Equal(t, "elections of "+path, len(elections), want)
	}

	_, err = ClassOf(t.Context(), c.DB, find(t, c, "/gone").ID, Window{})
	if _, ok := errors.AsType[*NoTextError](err); !ok {
		t.Fatalf("the class of an error page gave %v", err)
	}
	contains(t, err.Error(), "its state is error (HTTP 404 Not Found)")
}

func TestShareIsAHundredOnlyForTheWhole(t *testing.T) {
	for share, want := range map[Share]string{0.976: "98%", 0.999: "99%", 1: "100%"} {
		expect.Equal(t, "share", share.String(), want)
	}
}
