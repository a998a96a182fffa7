package scheduler

import (
	"testing"
	"time"
)

// livePage is a page of a site that is crawled on a virtual clock.
type livePage struct {
	Page
	changing     bool // at every fetch
	fetched, due time.Duration
	fetches      int
}

// liveCrawl runs a policy as the crawler does, with a layer job every second.
type liveCrawl struct {
	policy Policy
	pages  []*livePage
	terms  Terms
	now    time.Duration
}

func startCrawl(p Policy, seed uint64, pages ...*livePage) *liveCrawl {
	c := &liveCrawl{policy: p, pages: pages}
	for i, page := range pages {
		page.Key, page.fetches = seed<<8+uint64(i), 1
		page.Layer, page.due = p.Plan(Page{Key: page.Key, Layer: page.Layer, Pinned: page.Pinned}, Terms{}, false)
	}
	return c
}

func (c *liveCrawl) inRealtime() (count int) {
	for _, page := range c.pages {
		if page.Layer == Realtime && !page.Pinned {
			count++
		}
	}
	return count
}

func (c *liveCrawl) plan(page *livePage, realtimeFull bool) {
	var wait time.Duration
	page.Layer, wait = c.policy.Plan(page.Page, c.terms, realtimeFull)
	page.due = page.fetched + wait
}

func (c *liveCrawl) runFor(t *testing.T, span time.Duration) {
	t.Helper()
	for end := c.now + span; c.now < end; {
		c.now += 10 * time.Millisecond
		for _, page := range c.pages {
			if page.due <= c.now {
				page.History = c.policy.Observe(page.History, c.now-page.fetched, page.changing)
				page.fetched, page.fetches = c.now, page.fetches+1
				c.plan(page, c.inRealtime() >= c.policy.RealtimeMaxPages)
			}
		}
		if c.now%time.Second == 0 {
			c.layerJob()
		}
		if c.inRealtime() > c.policy.RealtimeMaxPages {
			t.Fatalf("%d pages in realtime at %v", c.inRealtime(), c.now)
		}
	}
}

func (c *liveCrawl) layerJob() {
	c.terms = c.policy.Settle(func(yield func(Page) bool) {
		for _, page := range c.pages {
			if !yield(page.Page) {
				return
			}
		}
	})
	for _, page := range c.pages {
		c.plan(page, false)
	}
}

func TestPinnedLayersKeepTheirPace(t *testing.T) {
	for seed := range uint64(20) {
		c := startCrawl(quickPolicy(), seed,
			&livePage{Page: Page{Layer: Realtime, Pinned: true}},
			&livePage{Page: Page{Layer: Daily, Pinned: true}},
			&livePage{Page: Page{Layer: Base, Pinned: true}, changing: true})
		c.runFor(t, 12*time.Second)
		if r, d, b := c.pages[0].fetches, c.pages[1].fetches, c.pages[2].fetches; r < 40 || r > 42 || d != 9 || b != 3 {
			t.Fatalf("%d, %d and %d fetches, want about 41, 9 and 3", r, d, b)
		}
	}
}

func TestLayersFollowChangeAndRank(t *testing.T) {
	for seed := range uint64(20) {
		weak := &livePage{Page: Page{Rank: 0.5}, changing: true}
		strong := &livePage{Page: Page{Rank: 8}, changing: true}
		still, famous := &livePage{Page: Page{Rank: 0.5}}, &livePage{Page: Page{Rank: 500}}
		c := startCrawl(quickPolicy(), seed, weak, strong, still, famous)

		c.runFor(t, 7*time.Second)
		for range 30 {
			if strong.Layer != Realtime || weak.Layer == Realtime || still.Layer != Base || famous.Layer != Base {
				t.Fatalf("at %v: strong %v, weak %v, still %v, famous %v", c.now, strong.Layer, weak.Layer, still.Layer, famous.Layer)
			}
			c.runFor(t, time.Second)
		}
		strong.changing = false
		c.runFor(t, 7*time.Second)
		if strong.Layer != Base {
			t.Fatalf("still in %v, 7 s after its last change", strong.Layer)
		}
	}
}

func TestShortBaseIntervalHoldsForAllLayers(t *testing.T) {
	p := usualPolicy()
	p.Base = fixedPace(2 * time.Second)
	c := startCrawl(p, 1, &livePage{}, &livePage{Page: Page{Rank: 20}, changing: true}, &livePage{Page: Page{Layer: Daily, Pinned: true}})
	c.runFor(t, 21*time.Second)
	for i, page := range c.pages {
		if page.fetches != 11 {
			t.Errorf("page %d: %d fetches, want 11", i, page.fetches)
		}
	}
}
