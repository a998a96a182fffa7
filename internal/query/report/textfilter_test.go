package report

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestTheTextFilterIgnoresCaseAndAccents(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Page{Title: "Home", Text: "Welcome.", Links: []string{"/1", "/2", "/3", "/Żółw"}})
	c.Set("/1", testweb.Page{Title: "Il CAFFÈ in der Straße", Text: "One."})
	c.Set("/2", testweb.Page{Title: "Caffe, 100% plain", Text: "Two."})
	c.Set("/3", testweb.Page{Title: "СОКОЛ-сапсан", Text: "Three."})
	c.Run(crawler.Options{})
	for text, want := range map[string][]string{
		"caffe": {"/1", "/2"}, "cafFè": {"/1", "/2"}, "der strasse": {"/1"}, "сокол-САП": {"/3"}, "0% p": {"/2"}, "c_ffe": nil,
		"/zolw": {"/%C5%BB%C3%B3%C5%82w"}, "%c5%bb": {"/%C5%BB%C3%B3%C5%82w"},
	} {
		pages, _, err := Pages(t.Context(), c.DB, Filter{Text: text, Order: "url"}, Window{})
		expect.NoError(t, err)
		var got []string
		for _, page := range pages {
			got = append(got, c.Local(page.URL))
		}
		expect.Equal(t, text, got, want)
	}
}

func TestFailedVisitsShowNothingOfChanges(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/p"))
	c.Set("/p", testweb.Article("p"))
	c.Run(crawler.Options{})
	c.Set("/p", testweb.Reply{Status: http.StatusInternalServerError})
	c.Run(crawler.Options{Refresh: true})
	page, err := Find(t.Context(), c.DB, c.URL("/p"))
	expect.NoError(t, err)
	explanation, err := Explain(t.Context(), c.DB, page.ID)
	expect.NoError(t, err)
	if why := explanation.Why.Layer; !strings.Contains(why, "still a guess") {
		t.Errorf("after one reading and one failure: %s", why)
	}
}
