package storage

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

const (
	// blockedRecheck is the life of a robots.txt. A recheck costs no request for the page.
	blockedRecheck = 24 * time.Hour
	// replanSlack is the share of a wait by which a due time may be early before
	// it is written again; a new price moves nearly all of them a little.
	replanSlack = 0.03
	// listingFloorDepth takes in a site's own feeds, but not one for each article's comments.
	listingFloorDepth = 1
)

// planner is the recrawl policy with what it needs to know of the whole crawl.
type planner struct {
	policy   scheduler.Policy
	terms    scheduler.Terms
	realtime int // unpinned pages in that layer
	// reshuffling lets pages enter realtime before those that lose their place have left; the bar keeps the cap.
	reshuffling bool
}

// planned is a page as the planner sees it.
type planned struct {
	scheduler.Page
	id, host       int64
	storedLayer    scheduler.Layer
	visitedAt, due int64
	scheduled      bool // it should have a due time
	hurried        bool
	blocked        bool
	watchesSite    bool // a sitemap or a site's own feed
	failures       int
}

// The pages that readPlanned can read.
const (
	onePage        = `id = ?`
	visitedBetween = `id > ? AND id <= ? AND visited_at IS NOT NULL`
)

func readPlanned(s *session, layers *config.Layers, which string, ids ...any) []planned {
	var pages []planned
	for scan := range s.rows(`
		SELECT p.id, host, url, kind, state, hold, status, depth, urgency IS NULL, hurried, failures,
			visited_at, due, layer, rank, history,
			(SELECT k.canonical <> p.id FROM content c JOIN class k ON k.id = c.class WHERE c.id = p.content)
		FROM page p WHERE `+which, ids...) {
		var (
			p      page
			q      planned
			isCopy bool
		)
		scan(&q.id, &q.host, &p.url, &p.kind, &p.state, &p.hold, &p.status, &p.depth, &q.scheduled, &p.hurried, &q.failures,
			&q.visitedAt, &q.due, &q.storedLayer, &q.Rank, &q.History, &isCopy)
		q.Key = urlKey(p.url)
		q.scheduled = q.scheduled && q.visitedAt != 0 && !p.hold.unscheduled()
		q.hurried, q.blocked = p.hurried != unhurried, p.state == stateBlocked
		q.Dormant = isCopy || p.forwards() || p.state != stateOK && p.state != stateRedirect
		q.watchesSite = p.kind == kindListing && p.state == stateOK && (p.depth <= listingFloorDepth || p.depth == scope.Unlinked)
		if q.Layer, q.Pinned = layers.Pin(p.url); !q.Pinned || p.kind.hidden() {
			q.Layer, q.Pinned = q.storedLayer, false
		}
		pages = append(pages, q)
	}
	return pages
}

// replan sets the layer and due time of some pages.
func (w *Writer) replan(which string, ids ...any) {
	for _, p := range readPlanned(w.session, &w.settings.Layers, which, ids...) {
		layer, due := w.planner.plan(p, w.now)
		if !p.Pinned {
			w.planner.realtime += count(layer == scheduler.Realtime) - count(p.storedLayer == scheduler.Realtime)
		}
		slack := int64(replanSlack * float64(due-p.visitedAt))
		if layer == p.storedLayer && p.due <= due && p.due >= due-max(slack, 0) {
			continue
		}
		w.exec(`UPDATE OR FAIL page SET layer = ?, due = nullif(?, 0) WHERE id = ?`, layer, due, p.id)
		w.wake(p.host)
	}
}

// plan returns a page's layer and due time, which is 0 for none.
func (pl *planner) plan(p planned, now int64) (scheduler.Layer, int64) {
	if !p.scheduled {
		if p.Pinned {
			return p.Layer, 0
		}
		return scheduler.Base, 0
	}
	layer, wait := pl.policy.Plan(p.Page, pl.terms, !pl.reshuffling && pl.realtime >= pl.policy.RealtimeMaxPages)
	if p.watchesSite && !p.Pinned && layer == scheduler.Base {
		// It is how new pages are found, so one quiet week must not put it to sleep.
		p.Layer, p.Pinned = scheduler.Daily, true
		layer, wait = pl.policy.Plan(p.Page, pl.terms, false)
	}
	switch {
	case p.hurried:
		return layer, min(p.visitedAt, now)
	case p.failures > 0:
		wait = min(wait, pl.policy.Backoff(p.failures))
	case p.blocked:
		wait = min(wait, blockedRecheck)
	}
	return layer, p.visitedAt + max(wait.Milliseconds(), 1)
}

// Replan shares out the budget and the places in realtime, and plans every
// page again. With onlyIfChanged it does so only if the layers' settings are
// not those of its last run.
func (w *Writer) Replan(ctx context.Context, frontier *Frontier, onlyIfChanged bool) error {
	var (
		settings *config.Config
		stored   string
	)
	if err := w.update(func() { settings, stored = w.settings, recall[string](w.session, memoLayers) }); err != nil {
		return err
	}
	policy := settings.Layers.Policy()
	current := fmt.Sprint(policy, pinsSignature(settings))
	if onlyIfChanged && current == stored {
		return nil
	}
	terms := policy.Settle(frontier.scheduledPages(ctx, &settings.Layers))
	if frontier.err != nil {
		return frontier.err
	}

	err := w.update(func() { w.planner.terms, w.planner.reshuffling = terms, true })
	if err != nil {
		return err
	}
	if err := w.inChunks(ctx, "page", func(from, to int64) { w.replan(visitedBetween, from, to) }); err != nil {
		return err
	}
	return w.update(func() {
		w.planner.realtime, w.planner.reshuffling = w.countUnpinnedRealtime(), false
		remember(w.session, memoTerms, terms)
		remember(w.session, memoLayers, current)
	})
}

func (w *Writer) countUnpinnedRealtime() (n int) {
	for scan := range w.rows(`
		SELECT url FROM host CROSS JOIN page ON host = host.id WHERE crawled AND layer = ? AND due IS NOT NULL`, scheduler.Realtime) {
		var url string
		scan(&url)
		_, pinned := w.settings.Layers.Pin(url)
		n += count(!pinned)
	}
	return n
}

// ReadSchedule gives read the pages that have a due time, as the policy sees
// them. It may go over them several times.
func ReadSchedule(ctx context.Context, db *DB, layers *config.Layers, read func(iter.Seq[scheduler.Page])) error {
	f, err := openFrontier(ctx, db.path)
	if err != nil {
		return err
	}
	read(f.scheduledPages(ctx, layers))
	return cmp.Or(f.Close(), ctx.Err())
}

// scheduledPages ends early if ctx does, or on an error.
func (f *Frontier) scheduledPages(ctx context.Context, layers *config.Layers) iter.Seq[scheduler.Page] {
	return func(yield func(scheduler.Page) bool) {
		last := f.number(`SELECT max(id) FROM page`)
		for from := int64(0); from < last && ctx.Err() == nil; from += readChunk {
			for _, p := range readPlanned(f.session, layers, visitedBetween, from, from+readChunk) {
				if p.scheduled && !yield(p.Page) {
					return
				}
			}
		}
	}
}

// Refresh makes every known page due, and every robots.txt.
func (w *Writer) Refresh(ctx context.Context) error {
	err := w.update(func() { w.exec(`UPDATE origin SET expires = 0`) })
	if err != nil {
		return err
	}
	return w.inChunks(ctx, "page", func(from, to int64) {
		w.exec(`UPDATE page SET hurried = ?, due = min(visited_at, ?) WHERE id > ? AND id <= ? AND due IS NOT NULL`,
			hurriedForRecheck, w.now, from, to)
		for _, id := range w.ids(`SELECT id FROM page WHERE id > ? AND id <= ? AND hold = ?`, from, to, holdPrivate) {
			w.rediscovered = append(w.rediscovered, rediscovery{id: id})
		}
	})
}
