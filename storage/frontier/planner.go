package frontier

import (
	"maps"
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

const (
	// blockedRecheck is the life of a robots.txt. A recheck costs no request for the page.
	blockedRecheck = 24 * time.Hour
	// dueFirst is a due time before any other. A crawl without --watch takes such
	// a page even if it has fetched it already.
	dueFirst = 1
	// replanSlack is the share of a wait by which a stored due time may be too
	// early. Without it, each rank job would rewrite nearly every page.
	replanSlack = 0.03
)

// Planner gives pages their layers and due times, by the recrawl policy.
type Planner struct {
	db     *sqlite.Conn
	pages  *pagetable.Table
	layers *config.Layers
	policy scheduler.Policy
	terms  scheduler.Terms

	realtime int // unpinned pages in that layer
	// replanning lifts the cap on realtime while all pages are planned again,
	// since some enter it before others have left. The new terms keep to the cap.
	replanning bool

	woken map[int64]struct{}
}

func newPlanner(db *sqlite.Conn, pages *pagetable.Table, layers *config.Layers) *Planner {
	pl := &Planner{db: db, pages: pages, terms: metaTerms.Load(db), woken: map[int64]struct{}{}}
	pl.configure(layers)
	pl.countRealtime()
	return pl
}

func (pl *Planner) configure(layers *config.Layers) { pl.layers, pl.policy = layers, layers.Policy() }

// Observe records that a visit saw a page's content, and whether that had changed.
func (pl *Planner) Observe(p *urlstate.Page, changed bool) { p.Observe(pl.policy, changed) }

// Plan sets the layer and due time of a page.
func (pl *Planner) Plan(id int64) {
	for _, p := range readPlanned(pl.db, pl.layers, onePage, id) {
		pl.store(p)
	}
}

// store plans a page, and returns the plan that it now has.
func (pl *Planner) store(p planned) pagetable.Plan {
	var plan pagetable.Plan
	plan.Layer, plan.Due = pl.plan(p, pl.db.Now())
	plan.Pinned = p.Pinned || (p.inheritsDaily && plan.Layer != scheduler.Realtime)
	if p.hasChanged {
		plan.ChangeRate = changeRate(pl.policy, p.History)
	}
	if !p.Pinned && plan.Layer == scheduler.Realtime {
		pl.realtime++
	}
	if !p.stored.Pinned && p.stored.Due != 0 && p.stored.Layer == scheduler.Realtime {
		pl.realtime--
	}
	slack := max(int64(replanSlack*float64(plan.Due-p.visitedAt)), 0)
	if plan.Due-slack <= p.stored.Due && p.stored.Due <= plan.Due {
		plan.Due = p.stored.Due
	}
	if plan != p.stored {
		pl.pages.SetPlan(p.id, plan)
		pl.wake(p.host)
	}
	return plan
}

// changeRate returns a page's changes a day, or 0 if its history shows none.
func changeRate(policy scheduler.Policy, history scheduler.History) float64 {
	interval, known := policy.ChangeInterval(history)
	if !known {
		return 0
	}
	return scheduler.PerDay(max(interval, 1))
}

// plan returns a page's layer and due time, which is 0 for none.
func (pl *Planner) plan(p planned, now int64) (scheduler.Layer, int64) {
	if !p.scheduled {
		if p.Pinned {
			return p.Layer, 0
		}
		return scheduler.Base, 0
	}
	layer, wait := pl.policy.Plan(p.Page, pl.terms, !pl.replanning && pl.realtime >= pl.policy.RealtimeMaxPages)
	if (p.listsSite || p.inheritsDaily) && !p.Pinned && layer == scheduler.Base {
		// New pages are found through a listing, so it stays daily even after a quiet week.
		p.Layer, p.Pinned = scheduler.Daily, true
		layer, wait = pl.policy.Plan(p.Page, pl.terms, false)
	}
	switch {
	case p.recheck == urlstate.RecheckEvidence:
		return layer, dueFirst
	case p.recheck == urlstate.RecheckReleased:
		return layer, dueFirst + 1
	case p.recheck != urlstate.RecheckNone && !p.Pinned:
		// It moves to a faster layer only after the recheck, so that rechecks keep their order.
		return min(layer, p.stored.Layer), min(p.visitedAt, now)
	case p.recheck != urlstate.RecheckNone:
		return layer, min(p.visitedAt, now)
	case p.retryAt != 0:
		return layer, p.retryAt
	}
	return layer, p.visitedAt + max(p.shorten(wait).Milliseconds(), 1)
}

// shorten cuts the wait of a page that has failed, is blocked, has lost its content or may never have had it.
func (p planned) shorten(wait time.Duration) time.Duration {
	if p.failures > 0 {
		wait = min(wait, scheduler.RetryWait(p.failures))
	}
	if p.suspectVisits > 0 {
		wait = min(wait, scheduler.RetryWait(p.suspectVisits))
	}
	if p.blocked {
		wait = min(wait, blockedRecheck)
	}
	if p.lostAt != 0 { // the waits grow as after failures
		wait = min(wait, scheduler.RetryWait(1)+3*time.Duration(max(p.visitedAt-p.lostAt, 0))*time.Millisecond)
	}
	return wait
}

func (pl *Planner) countRealtime() {
	pl.realtime = int(pl.db.Int(`
		SELECT count(*) FROM _host CROSS JOIN _page ON host = _host.id WHERE crawled AND layer = {layer.realtime} AND due IS NOT NULL AND NOT pinned`))
}

// wake notes that a host's agenda has changed. The list is bounded, since a
// scheduler holds only so many hosts, and finds the others by itself.
func (pl *Planner) wake(host int64) {
	if len(pl.woken) < scheduler.MaxHosts*2 {
		pl.woken[host] = struct{}{}
	}
}

// Woken returns the hosts whose agenda has changed since the last call.
func (pl *Planner) Woken() []int64 {
	hosts := slices.Collect(maps.Keys(pl.woken))
	pl.woken = map[int64]struct{}{}
	return hosts
}
