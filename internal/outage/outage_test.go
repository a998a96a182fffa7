package outage

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

func TestDiagnose(t *testing.T) {
	var (
		document = urlstate.Page{URL: "http://a.test/p", State: urlstate.OK, CheckedAt: 1, Analysis: urlstate.Analysis{Text: 7, Shape: 5}}
		failing  = document
		broken   = urlstate.Page{URL: document.URL, State: urlstate.Error}
		queued   = urlstate.Page{URL: document.URL}
		notFound = visit.Visit{Outcome: visit.Gone, Status: 404}
		text     = func(d visit.Document) visit.Visit { d.Text = "text"; return visit.Visit{Status: 200, Document: &d} }
	)
	failing.Failures = urlstate.LastingFailures - 1
	for name, c := range map[string]struct {
		before     urlstate.Page
		visit      visit.Visit
		want       Symptom
		suspicious bool
	}{
		"unchanged":             {document, visit.Visit{Outcome: visit.Unchanged}, Sound, false},
		"other digits":          {document, text(visit.Document{Fingerprint: 2, Shape: 5}), Sound, false},
		"another text":          {document, text(visit.Document{Fingerprint: 2}), Replaced, true},
		"empty":                 {document, text(visit.Document{}), Refused, true},
		"forbidden":             {document, visit.Visit{Outcome: visit.Failed, Status: 403}, Refused, true},
		"a first server error":  {document, visit.Visit{Outcome: visit.Failed, Status: 500}, Failing, false},
		"a third server error":  {failing, visit.Visit{Outcome: visit.Failed, Status: 500}, Failing, true},
		"not found":             {document, notFound, Gone, true},
		"disallowed":            {document, visit.Visit{Outcome: visit.Disallowed}, Disallowed, true},
		"a redirect":            {document, visit.Visit{Outcome: visit.Redirected, Status: 302, Location: "http://a.test/"}, Moved, true},
		"a link still broken":   {broken, notFound, Irrelevant, false},
		"a broken link mended":  {broken, text(visit.Document{Fingerprint: 2}), Replaced, true},
		"a new link is missing": {queued, notFound, Gone, true},
	} {
		transition := urlstate.Visit(c.before, urlstate.Site{}, &c.visit, urlstate.Rules{})
		if a := Diagnose(&c.before, Stored{Fingerprint: 1}, &transition, &c.visit); a.Symptom != c.want || a.Suspicious() != c.suspicious {
			t.Errorf("%s: symptom %d, suspicious %t; want %d, %t", name, a.Symptom, a.Suspicious(), c.want, c.suspicious)
		}
	}
}

func TestSignatures(t *testing.T) {
	const a, b = "http://a.test/red-kettle", "http://a.test/caf%C3%A9/menu"
	notice := testweb.Prose("notice", 500)
	for name, c := range map[string]struct {
		a, b signature
		same bool
	}{
		"a notice with the URL and an id": {
			textSignature("Sorry, /red-kettle is down. Ray 7f3a", a), textSignature("Sorry, /café/menu is down. Ray bb01", b), true,
		},
		"a long notice with an id of letters": {textSignature("xKqP "+notice, a), textSignature("zLmA "+notice, b), true},
		"a notice without spaces":             {textSignature("系统维护中请稍后再试编号甲", a), textSignature("系统维护中请稍后再试编号乙", b), true},
		"two brief texts":                     {textSignature("Sold out today", a), textSignature("Soup and bread", b), false},
		"own text above a template": {
			textSignature(testweb.Prose(1, 20)+notice, a), textSignature(testweb.Prose(2, 20)+notice, b), false,
		},
		"a login":               {targetSignature(a, "http://a.test/in?state=1", false), targetSignature(b, "http://a.test/in?state=2", false), true},
		"a permanent login":     {targetSignature(a, "http://a.test/in?to=%2Fred-kettle", true), targetSignature(b, "http://a.test/in?to=/caf%C3%A9/menu", true), true},
		"a login with a state":  {targetSignature(a, "http://a.test/login?s=1", true), targetSignature(b, "http://a.test/login?s=2", true), true},
		"a login with the path": {targetSignature(a, "http://a.test/sso/red-kettle", false), targetSignature(b, "http://a.test/sso/menu", false), true},
		"loops":                 {targetSignature(a, a, true), targetSignature(b, b, true), true},
		"a parking site":        {targetSignature(a, "http://p.test/red-kettle", false), targetSignature(b, "http://p.test/menu", false), true},
		"a new domain":          {targetSignature(a, "http://p.test/red-kettle", true), targetSignature(b, "http://p.test/menu", true), false},
		"a move to queries":     {targetSignature(a, "http://a.test/?id=1", true), targetSignature(b, "http://a.test/?id=2", true), false},
	} {
		if got := c.a.resembles(c.b); got != c.same {
			t.Errorf("%s: resembles = %t", name, got)
		}
	}
}

// pass is one visit to each page of a site, with whatever else a monitor asks for.
type pass struct {
	pages      int
	random     *rand.Rand
	asked, due []int64
	requests   int
	stored     map[int64]Symptom
	suspected  map[int64]bool
}

func (p *pass) Busy() bool { return len(p.due) > 0 }

func (p *pass) NextDue(n int) []int64 {
	pages := slices.Concat(p.asked, p.due[:min(len(p.due), n)])
	for page := range int64(min(p.pages, 2*n)) {
		if !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	return pages[:min(len(pages), n)]
}

func (p *pass) Random(n int) (documents int, some []int64) {
	for _, page := range p.random.Perm(p.pages) {
		if p.stored[int64(page)] != Gone {
			some = append(some, int64(page))
		}
	}
	return len(some), some[:min(len(some), n)]
}

func (p *pass) Timing(page int64) Timing {
	switch {
	case slices.Contains(p.asked, page):
		return Asked
	case slices.Contains(p.due, page):
		return Due
	}
	return Later
}

func (p *pass) run(m *Monitor, answerOf func(page int64) Answer) {
	const length = time.Hour
	kept, now := map[int64]Answer{}, time.Unix(0, 0)
	judge := func(a Answer) {
		action := m.Judge(a, false, length)
		if action == Store && a.Symptom != Sound {
			p.stored[a.Page] = a.Symptom
		}
		kept[a.Page], p.suspected[a.Page] = a, action != Store && action != Discard
	}
	for len(p.asked)+len(p.due) > 0 {
		page := slices.Concat(p.asked, p.due[:min(len(p.due), 1)])[0]
		isPage := func(other int64) bool { return other == page }
		p.asked, p.due = slices.DeleteFunc(p.asked, isPage), slices.DeleteFunc(p.due, isPage)
		a := Answer{Symptom: Sound}
		if p.stored[page] == Irrelevant {
			a = answerOf(page)
		}
		p.requests, now = p.requests+1, now.Add(time.Millisecond)
		a.Page, a.document, a.controls, a.start, a.end, a.repeated = page, true, manyControls, now, now, p.suspected[page]
		judge(a)
		plan := m.Plan(p, length, now)
		p.asked = slices.Concat(p.asked, plan.Ask, plan.Confirm)
		for _, page := range plan.Believe {
			judge(kept[page])
		}
	}
}

func TestAPassOverASite(t *testing.T) {
	gone := func(int64) Answer { return Answer{Symptom: Gone} }
	textOf := func(topic func(int64) int64) func(int64) Answer {
		return func(page int64) Answer {
			return Answer{Symptom: Replaced, signature: textSignature(testweb.Prose(topic(page), 30), "")}
		}
	}
	notice, rewrite, merge := textOf(func(int64) int64 { return 0 }), textOf(func(p int64) int64 { return p }), textOf(func(p int64) int64 { return p / 20 })
	for _, c := range []struct {
		name            string
		pages, affected int
		answer          func(int64) Answer
		held            bool
		extraRequests   int
	}{
		{"nothing", 100, 0, gone, false, 0},
		{"one deletion", 100, 1, gone, false, 9},
		{"a section deleted", 100, 20, gone, false, 36},
		{"just half deleted", 100, 50, gone, false, 100},
		{"a large section deleted", 2000, 500, gone, false, 600},
		{"all rewritten", 100, 100, rewrite, false, 5},
		{"all merged into five", 100, 100, merge, false, 100},
		{"just most deleted", 100, 51, gone, true, 0},
		{"most of a large site gone", 2000, 1500, gone, true, 64},
		{"a notice on most pages", 100, 70, notice, true, 0},
		{"a notice on all pages", 10, 10, notice, true, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := &pass{pages: c.pages, random: rand.New(rand.NewPCG(1, 2)), stored: map[int64]Symptom{}, suspected: map[int64]bool{}}
			for page := range int64(c.pages) {
				p.due = append(p.due, page)
			}
			m := NewMonitor(Hold{})
			p.run(m, func(page int64) Answer {
				if page >= int64(c.pages-c.affected) {
					return c.answer(page)
				}
				return Answer{Symptom: Sound}
			})
			believed := c.affected
			if c.held {
				believed = 0
			}
			got, want := fmt.Sprint(m.Hold.Active(), len(p.stored)), fmt.Sprint(c.held, believed)
			if extra := p.requests - c.pages; got != want || extra > c.extraRequests {
				t.Errorf("held and believed: %s, want %s; %d extra requests, want at most %d", got, want, extra, c.extraRequests)
			}
		})
	}
}

func TestRetry(t *testing.T) {
	band := scheduler.Band{MinInterval: time.Hour, Interval: time.Hour}
	policy, hold := scheduler.Policy{Base: band, Daily: band, Realtime: band}, Hold{Since: time.Unix(0, 0)}
	for _, c := range []struct {
		tries         int
		isHealthCheck bool
		want          time.Duration
	}{{1, false, 5 * time.Minute}, {3, false, 80 * time.Minute}, {9, true, 20 * time.Minute}, {9, false, 24 * time.Hour}} {
		if got := hold.Retry(policy, 24*time.Hour, c.tries, c.isHealthCheck, hold.Since).Sub(hold.Since); got != c.want {
			t.Errorf("after %d tries, isHealthCheck %t: %v, want %v", c.tries, c.isHealthCheck, got, c.want)
		}
	}
}
