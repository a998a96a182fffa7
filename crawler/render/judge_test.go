package render

import (
	"errors"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/render/browser"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

func TestJudge(t *testing.T) {
	failed := errors.New("it failed")
	var (
		dataDown   = browser.Failure{URL: "https://api.example.com/data?t=1", Status: 500, Err: failed}
		dataGone   = browser.Failure{URL: "https://example.com/data", Status: 404, Err: failed}
		noAccount  = browser.Failure{URL: "https://example.com/me", Status: 401, Err: failed}
		refused    = browser.Failure{URL: "https://example.com/reviews", Status: 403, Err: failed}
		scriptGone = browser.Failure{URL: "https://example.com/part.js", Status: 404, IsScript: true, Err: failed}
		tracker    = browser.Failure{URL: "https://a.test/track", Err: &fetch.Error{Kind: fetch.Unreachable}}
		cmsDown    = browser.Failure{URL: "https://cms.test/data", Status: 503, Err: failed}

		article = strings.Repeat("The falcon returns to the glove. ", 100)
		none    visit.StoredRendering
		stored  = visit.StoredRendering{Rendered: true, TextBytes: len(article), FailedRequests: []visit.FailedRequest{storedForm(noAccount)}}
		used    = visit.StoredRendering{Rendered: true, TextBytes: len(article), FailedVisits: maxWaryVisits}
	)
	for _, test := range []struct {
		name, text string
		stored     visit.StoredRendering
		failures   []browser.Failure
		want       string
	}{
		{"empty, for want of data", "", none, []browser.Failure{tracker, dataDown}, "https://api.example.com/data failed"},
		{"a notice in any language", "Etwas ging schief.", none, []browser.Failure{dataDown}, "/data failed"},
		{"an apology for another site", "Could not load the article.", none, []browser.Failure{cmsDown}, "cms.test"},
		{"an introduction above an empty root", article[:800] + "Loading", none, []browser.Failure{dataGone}, "/data failed"},
		{"most of the stored text is lost", article[:1000], stored, []browser.Failure{dataGone}, "/data failed"},
		{"a part of the stored text is lost", article[20:], stored, []browser.Failure{dataDown}, "/data failed"},
		{"a part is lost to another site's outage", article[20:], stored, []browser.Failure{cmsDown}, "cms.test"},
		{"a part is lost to a site that gives no answer", article[20:], stored, []browser.Failure{tracker}, "a.test"},
		{"a part is lost to a refusal", article[20:], stored, []browser.Failure{refused}, "/reviews failed"},
		{"a part is lost with its script", article[20:], stored, []browser.Failure{scriptGone}, "/part.js failed"},
		{"the stored text is lost to a bug", "", stored, nil, "left it empty: TypeError"},

		{"an empty page", "", none, nil, ""},
		{"an apology although no request failed", "Sorry, we could not load this.", stored, nil, ""},
		{"an apology beside a known failure", "Please try again.", stored, []browser.Failure{noAccount}, ""},
		{"a brief page with the usual failures", "Call us on 555 0100.", none, []browser.Failure{tracker, noAccount, dataGone}, ""},
		{"an article despite an outage", article, none, []browser.Failure{dataDown}, ""},
		{"the stored text despite an outage", article, stored, []browser.Failure{dataDown}, ""},
		{"a part whose data was deleted", article[20:], stored, []browser.Failure{dataGone}, ""},
		{"an addition beside a new tracker", article + "It eats.", stored, []browser.Failure{tracker}, ""},
		{"an edit beside a failure that lasts", article[20:], used, []browser.Failure{dataDown}, ""},
		{"a cut beside a known failure", article[:100], stored, []browser.Failure{noAccount}, ""},
	} {
		page := Page{URL: "https://example.com/a", Text: test.text, Empty: test.text == "", Unfilled: strings.HasSuffix(test.text, "Loading"), Stored: test.stored}
		fault := Judge(page, &browser.Result{Failures: test.failures, ScriptError: "TypeError"})
		if (fault == nil) != (test.want == "") || fault != nil && !strings.Contains(fault.Reason, test.want) {
			t.Errorf("%s: %+v", test.name, fault)
		}
	}

	page := Page{URL: "https://example.com/a", Empty: true, Stored: stored}
	page.Stored.FailedRequests = []visit.FailedRequest{storedForm(dataGone)}
	if fault := Judge(page, &browser.Result{Failures: []browser.Failure{dataGone}}); fault != nil {
		t.Errorf("a 404 that the stored page had too gives %+v", fault)
	}
	page = Page{URL: "https://example.com/a", Stored: stored}
	if JudgeRedirect(page, &browser.Result{Failures: []browser.Failure{dataDown}}) == nil {
		t.Error("a move to an error page is believed")
	}
	if fault := JudgeRedirect(page, &browser.Result{Failures: []browser.Failure{tracker, noAccount, dataGone}}); fault != nil {
		t.Errorf("a move is not believed: %+v", fault)
	}
}
