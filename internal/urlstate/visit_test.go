package urlstate

import (
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

const (
	lastVisit = 1_000_000
	now       = 2_000_000
)

func queuedPage() Page { return Page{URL: "http://a.test/p", Found: FoundLink, Urgency: Normal} }

func storedPage() Page {
	return Page{
		URL: "http://a.test/p", Found: FoundLink, State: OK, Status: http.StatusOK,
		VisitedAt: lastVisit, CheckedAt: lastVisit, Analysis: Analysis{Title: "old", Text: 7},
	}
}

func with(p Page, change func(*Page)) Page {
	change(&p)
	return p
}

// result is the part of a Transition that the table states.
type result struct {
	State     State
	Kind      Kind
	Hold      Hold
	Reason    string
	Failures  int
	HasText   bool
	Effect    Effect
	Withdrawn string
}

func TestVisit(t *testing.T) {
	var (
		document = visit.Visit{Status: 200, Document: &visit.Document{Title: "new", Text: "text", Fingerprint: 1, Shape: 5}}
		listing  = visit.Visit{Status: 200, Listing: &visit.Listing{}}
		gone     = visit.Visit{Outcome: visit.Gone, Status: 404, Reason: "why"}
		failed   = visit.Visit{Outcome: visit.Failed, Status: 500, Reason: "why"}
		working  = Site{AnsweredAt: now}
	)
	failing := func(failures, own int, since int64) Page {
		return with(storedPage(), func(p *Page) { p.Failures, p.OwnFailures, p.FailingSince = failures, own, since })
	}
	kept := func(failures int, hold Hold) result {
		return result{State: OK, Hold: hold, Reason: "its last visit failed: why", Failures: failures, HasText: true, Effect: StoreFailure}
	}
	lost := func(failures int) result {
		return result{State: Error, Reason: "why", Failures: failures, Effect: StoreFailure, Withdrawn: ReasonGone("why")}
	}
	for name, test := range map[string]struct {
		page  Page
		site  Site
		visit visit.Visit
		want  result
	}{
		"a first document": {queuedPage(), Site{}, document, result{State: OK, Effect: StoreDocument}},
		"a mended page":    {failing(2, 2, lastVisit), working, document, result{State: OK, HasText: true, Effect: StoreDocument}},
		"unchanged":        {storedPage(), working, visit.Visit{Outcome: visit.Unchanged}, result{State: OK, HasText: true, Effect: StoreUnchanged}},
		"a 404 at first":   {queuedPage(), working, gone, result{State: Error, Reason: "why", Failures: 1, Effect: StoreFailure}},
		"a file that took too long": {
			queuedPage(), working,
			visit.Visit{Outcome: visit.Declined, TooSlow: true, Reason: "why"},
			result{State: Skipped, Reason: "why", Failures: 1},
		},
		"a 404 later":         {storedPage(), working, gone, lost(1)},
		"one failure":         {storedPage(), working, failed, kept(1, HoldNone)},
		"a lasting failure":   {failing(2, 2, lastVisit), working, failed, lost(3)},
		"a site that is down": {failing(5, 0, lastVisit), Site{}, failed, kept(6, HoldNone)},
		"a site that stays down": {
			failing(5, 0, now-longestSilence.Milliseconds()), Site{}, failed, lost(6),
		},
		"a 304 without a stored copy": {
			queuedPage(), working,
			visit.Visit{Outcome: visit.Unchanged},
			result{State: Error, Reason: "the server said that it is unchanged, but no copy is stored", Failures: 1, Effect: StoreFailure},
		},
		"a redirect": {
			storedPage(), working,
			visit.Visit{Outcome: visit.Redirected, Status: 301},
			result{State: Redirect, Effect: StoreRedirect, Withdrawn: ReasonRedirects},
		},
		"a page that becomes a feed": {
			storedPage(), working, listing, result{State: OK, Kind: KindListing, Effect: StoreListing, Withdrawn: ReasonIsListing},
		},
		"a guessed sitemap": {
			Page{Kind: KindGuess, Found: FoundByCrawler}, working, listing, result{State: OK, Kind: KindListing, Effect: StoreListing},
		},
		"a guessed sitemap that is a page": {
			Page{Kind: KindGuess, Found: FoundByCrawler},
			working, document,
			result{State: Error, Kind: KindGuess, Reason: "it is not a sitemap or feed", Effect: StoreFailure},
		},
		"disallowed": {
			storedPage(), working,
			visit.Visit{Outcome: visit.Disallowed, Reason: "why"},
			result{State: Blocked, Reason: "why", Withdrawn: ReasonGone("why")},
		},
		"no robots.txt for a new page": {
			queuedPage(),
			Site{},
			visit.Visit{Outcome: visit.Postponed, Status: 503, Reason: "why"},
			result{State: Blocked, Hold: HoldRobots, Reason: "why", Failures: 1, Effect: StoreFailure},
		},
		"a private address": {
			queuedPage(), Site{}, visit.Visit{Outcome: visit.Private, Reason: "why"}, result{State: Skipped, Hold: HoldPrivate, Reason: "why"},
		},
		"a stored page at a private address": {storedPage(), working, visit.Visit{Outcome: visit.Private, Reason: "why"}, kept(1, HoldRobots)},
		"a soft 404": {
			queuedPage(), Site{ErrorShape: 5}, document, result{State: Error, Reason: ReasonSoft404, Failures: 1, Effect: StoreFailure},
		},
		"a seed like the probe": {
			with(queuedPage(), func(p *Page) { p.Found = FoundSeed }), Site{ErrorShape: 5}, document, result{State: OK, Effect: StoreDocument},
		},
	} {
		test.visit.Started = time.UnixMilli(now)
		transition := Visit(test.page, test.site, &test.visit, Rules{SoftErrors: true})
		p := transition.Page
		got := result{p.State, p.Kind, p.Hold, p.Reason, p.Failures, p.Text != 0, transition.Effect, transition.Withdrawn}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if p.VisitedAt != now || p.Urgency != NotQueued || (p.FetchCount == 1) != test.visit.Outcome.Requested() {
			t.Errorf("%s: the visit itself is recorded as %+v", name, p)
		}
	}
}

func TestAProbeTeachesTheSitesErrorShape(t *testing.T) {
	v := &visit.Visit{Document: &visit.Document{Fingerprint: 1, Shape: 5}}
	if got := Visit(Page{URL: SiteProbe("http://a.test/"), Kind: KindProbe}, Site{}, v, Rules{SoftErrors: true}); got.Site.ErrorShape != 5 || got.Page.State != Skipped {
		t.Errorf("got %+v", got)
	}
}

func TestReanalysisKeepsAPagesFailure(t *testing.T) {
	before := with(storedPage(), func(p *Page) { p.Failures, p.Reason = 1, "its last visit failed" })
	want := with(before, func(p *Page) { p.Title, p.Note = "new", "odd" })
	if diff := cmp.Diff(want, Reanalyse(before, Site{}, &visit.Document{Title: "new", Note: "odd"}, Rules{}).Page); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
