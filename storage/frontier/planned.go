package frontier

import (
	"context"
	"iter"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

// siteFeedDepth takes in a site's own feeds, but not one for each article's comments.
const siteFeedDepth = 1

// planned is a page as the planner sees it.
type planned struct {
	scheduler.Page
	id, host   int64
	stored     pagetable.Plan
	visitedAt  int64
	hasChanged bool
	scheduled  bool // it should have a due time
	recheck    urlstate.Recheck
	retryAt    int64 // if it is held through an outage
	lostAt     int64
	madeUp     bool // by the crawler, such as a probe
	blocked    bool
	listsSite  bool // a sitemap or a site's own feed
	failures   int
	// inheritsDaily keeps it out of base, as a page that is pinned to daily redirects to it.
	inheritsDaily bool
	// suspectVisits counts its visits if what they all gave may be a holding page.
	suspectVisits int
}

// planningKey returns the [scheduler.Page.Key] of a page. In a large crawl, neighbours share
// one and so come due together: with a random due time, each would dirty another page of the
// index of due times. A page that has changed may compete for realtime, where its own key breaks ties.
func planningKey(id int64, p *urlstate.Page) uint64 {
	const largeCrawl, neighbours = 20_000, 64
	if id < largeCrawl || p.ChangeCount > 0 {
		return urlstate.Key(p.URL)
	}
	return uint64(id / neighbours)
}

// The pages that readPlanned can read.
const (
	onePage        = `id = ?`
	visitedBetween = `id > ? AND id <= ? AND visited_at IS NOT NULL`
)

func readPlanned(db *sqlite.Conn, layers *config.Layers, which string, ids ...any) []planned {
	var pages []planned
	for scan := range db.Rows(`
		SELECT p.id, host, url, kind, state, hold, status, depth, urgency IS NULL, recheck, failures,
			(SELECT retry_at FROM _held_page WHERE page = p.id), lost_at,
			visited_at, due, layer, pinned, change_rate, rank, history, change_count, fetch_count,
			(SELECT iif(k.canonical = p.id, k.size, -1) FROM _content c JOIN _class k ON k.id = c.class WHERE c.id = p.content),
			iif(?, EXISTS (SELECT 1 FROM _page WHERE redirect_to = p.id), 0)
		FROM _page p WHERE `+which, append([]any{len(layers.Pins) > 0}, ids...)...) {
		var (
			p             urlstate.Page
			q             planned
			standsFor     int  // the size of its class if it is the canonical, and -1 if it is a copy
			mayInheritPin bool // there are pins, and some page redirects to it
		)
		scan(&q.id, &q.host, &p.URL, &p.Kind, &p.State, &p.Hold, &p.Status, &p.Depth, &q.scheduled, &q.recheck, &q.failures,
			&q.retryAt, &q.lostAt, &q.visitedAt, &q.stored.Due, &q.stored.Layer, &q.stored.Pinned, &q.stored.ChangeRate,
			&q.Rank, &q.History, &p.ChangeCount, &p.FetchCount, &standsFor, &mayInheritPin)
		q.Key, q.hasChanged = planningKey(q.id, &p), p.ChangeCount > 0
		q.scheduled = q.scheduled && q.visitedAt != 0 && !p.Hold.Unscheduled()
		q.madeUp = p.Kind.Hidden()
		q.blocked = p.State == urlstate.Blocked
		if standsFor >= unrelatedCopies && !q.hasChanged && mayBeHoldingPage(db, q.id, p.URL) {
			q.suspectVisits = p.FetchCount
		}
		q.Dormant = standsFor < 0 || p.Forwards() || !p.Answered()
		isSitesOwn := p.Depth <= siteFeedDepth || p.Depth == scope.Unlinked
		q.listsSite = p.Kind == urlstate.KindListing && p.State == urlstate.OK && isSitesOwn
		q.Layer, q.Pinned = layers.Pin(p.URL)
		if !q.Pinned && mayInheritPin {
			q.Layer = pagetable.InheritedPin(db, layers, p.URL)
			q.Pinned, q.inheritsDaily = q.Layer == scheduler.Realtime, q.Layer == scheduler.Daily
		}
		if !q.Pinned || q.madeUp {
			q.Layer, q.Pinned = q.stored.Layer, false
		}
		pages = append(pages, q)
	}
	return pages
}

// ScheduledPages yields the pages that have a due time, as the policy sees
// them, and those that the crawler made up only if asked. It ends early if ctx does, or on an error.
func (r *Reader) ScheduledPages(ctx context.Context, layers *config.Layers, withMadeUp bool) iter.Seq[scheduler.Page] {
	return func(yield func(scheduler.Page) bool) {
		last := r.db.Int(`SELECT max(id) FROM _page`)
		for from := int64(0); from < last && ctx.Err() == nil; from += sqlite.ReadChunk {
			for _, p := range readPlanned(r.db, layers, visitedBetween, from, from+sqlite.ReadChunk) {
				wanted := p.scheduled && (withMadeUp || !p.madeUp)
				if wanted && !yield(p.Page) {
					return
				}
			}
		}
	}
}
