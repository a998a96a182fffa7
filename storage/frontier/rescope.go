package frontier

import (
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// metaScope is the signature of the settings under which all URLs were last judged.
const metaScope sqlite.Meta[string] = "scope"

// Rescoping applies changed scope settings to all known URLs, over several transactions.
type Rescoping struct {
	frontier  *Frontier
	signature string
	// First is true for a crawl that has not had settings before.
	First bool
}

// BeginRescoping returns nil if the known URLs were judged under the present settings.
func (f *Frontier) BeginRescoping() *Rescoping {
	current, stored := scopeSignature(f.settings), metaScope.Load(f.db)
	if current == stored {
		return nil
	}
	metaScope.Store(f.db, "unfinished")
	if !f.settings.Scope.KeepUnlinked {
		f.Pages.Paths.MarkStale()
	}
	// Queued pages compete for their host's places again, oldest first.
	f.Hosts.countOnlyVisited()
	f.Pages.recheck(`state = {state.skipped} AND reason GLOB '*(fetch.max_body)'`) // the limit may have been raised
	return &Rescoping{frontier: f, signature: current, First: stored == ""}
}

// Step judges the pages with ids above from, up to and including to.
func (r *Rescoping) Step(from, to int64) {
	f := r.frontier
	for _, id := range f.db.IDs(`SELECT id FROM _page WHERE id > ? AND id <= ?`, from, to) {
		f.Pages.Edit(id, func(p *urlstate.Page) {
			urgency := max(p.Urgency, urlstate.Normal)
			p.Urgency = urlstate.NotQueued
			f.rejudge(p, urgency)
		})
	}
}

// End records that all pages have been judged.
func (r *Rescoping) End() { metaScope.Store(r.frontier.db, r.signature) }

func scopeSignature(c *config.Config) string {
	s := c.Scope
	s.DropParams = nil // it bears only on URLs that are found later
	return fmt.Sprint(s, c.Fetch.AllowPrivate, c.Fetch.MaxBody, c.Dedup.LearnParams, pinsSignature(&c.Layers))
}

func pinsSignature(layers *config.Layers) string {
	var pins []string
	for _, pin := range layers.Pins {
		pins = append(pins, pin.Match.String(), pin.Layer.String())
	}
	return fmt.Sprintf("%q", pins)
}

// Refresh makes the pages with ids above from, up to and including to, due at once.
func (f *Frontier) Refresh(from, to int64) {
	f.db.Exec(`UPDATE _page SET recheck = {recheck.requested}, due = min(visited_at, ?) WHERE id > ? AND id <= ? AND due IS NOT NULL`,
		f.db.Now(), from, to)
	f.reviewWhere(`id > ? AND id <= ? AND hold = {hold.private}`, from, to)
}
