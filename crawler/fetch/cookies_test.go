package fetch

import (
	"fmt"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/cookie"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

const shop = "https://shop.test"

// step is a visit: what it must be sent, and how it is answered.
type step struct {
	url, from string
	seed      bool
	wantSent  string

	set, location string
	wantChanged   bool
}

func (s step) run(t *testing.T, c *Cookies) {
	t.Helper()
	task := visit.Task{URL: s.url, RedirectedFrom: s.from}
	if s.seed {
		task.Want = visit.WantSeed
	}
	task.Cookies = c.For(task)
	if got := task.Cookies.Header(s.url, time.Now()); got != s.wantSent {
		t.Errorf("%s is sent %q, want %q", s.url, got, s.wantSent)
	}
	v := &visit.Visit{URL: s.url, Location: s.location, Cookies: cookie.Parse(s.url, []string{s.set}, time.Now())}
	if s.location != "" {
		v.Outcome = visit.Redirected
	}
	if changed := c.Note(task, v); changed != s.wantChanged {
		t.Errorf("%s: changed is %t", s.url, changed)
	}
}

func TestWhichCookiesOutliveTheirVisit(t *testing.T) {
	const a, b, c, sso = shop + "/a", shop + "/b", shop + "/c", "https://sso.test/"
	for name, steps := range map[string][]step{
		"not a page's": {{url: a, set: "lang=fi"}, {url: b}, {url: a}},
		"a seed's, which no page changes": {
			{url: a, seed: true, set: "lang=en"}, {url: b, wantSent: "lang=en", set: "lang=fi"}, {url: c, wantSent: "lang=en"}, {url: sso},
		},
		"not that of a switch that redirects to a known page": {{url: a, set: "lang=fi", location: b}, {url: b}, {url: b, from: c}},
		"a redirect's, to the end of its chain": {
			{url: a, set: "k=1", location: sso},
			{url: sso, from: a, set: "sso=1", location: b},
			{url: b, from: sso, wantSent: "k=1"},
			{url: c},
			{url: b, from: sso, wantSent: "k=1"},
		},
		"a deletion, for its chain": {
			{url: a, seed: true, set: "k=1"},
			{url: b, wantSent: "k=1", set: "k=; Max-Age=0", location: c},
			{url: c, from: b},
			{url: a, wantSent: "k=1"},
		},
		"a gate's": {
			{url: a, set: "k=1", location: a, wantChanged: true}, {url: a, wantSent: "k=1", set: "k=1; Max-Age=9", location: a}, {url: b, wantSent: "k=1"},
		},
		"those of a longer way back, and not of the way there": {
			{url: c, set: "lang=fi", location: a},
			{url: a, from: c, wantSent: "lang=fi", set: "k=1", location: sso},
			{url: sso, from: a, set: "sso=1", location: a, wantChanged: true},
			{url: b, wantSent: "k=1"},
		},
		"not a way back that has ended": {{url: a, location: b}, {url: a}, {url: b, set: "lang=fi", location: a}, {url: c}},
	} {
		t.Run(name, func(t *testing.T) {
			cookies := NewCookies()
			for _, s := range steps {
				s.run(t, cookies)
			}
		})
	}
}

func TestLeastRecentlyUsedSiteGoes(t *testing.T) {
	c := NewCookies()
	url := func(i int) string { return fmt.Sprintf("http://site%d.test/", i) }
	for i := range maxCookieSites + 1 {
		step{url: url(i), seed: true, set: "k=v"}.run(t, c)
		step{url: url(0), wantSent: "k=v"}.run(t, c)
	}
	step{url: url(1)}.run(t, c)
	step{url: url(2), wantSent: "k=v"}.run(t, c)
}

func TestNoCookiesCostNoMemory(t *testing.T) {
	c, task, v := NewCookies(), visit.Task{URL: shop}, &visit.Visit{URL: shop}
	if n := testing.AllocsPerRun(10, func() { c.Note(task, v); c.For(task) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
