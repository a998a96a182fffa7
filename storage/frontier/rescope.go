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
	admission *Admission
	signature string
	// First is true for a crawl that has not had settings before.
	First bool
}

// BeginRescoping returns nil if the known URLs were judged under the present settings.
func (a *Admission) BeginRescoping() *Rescoping {
	current, stored := scopeSignature(a.settings), metaScope.Load(a.db)
	if current == stored {
		return nil
	}
	metaScope.Store(a.db, "unfinished")
	if !a.settings.Scope.KeepUnlinked {
		a.pages.MarkPathsStale()
	}
	// Queued pages compete for their host's places again, oldest first.
	a.hosts.countOnlyVisited()
	a.recheck(`state = {state.skipped} AND obstacle = {obstacle.body_limit}`) // the limit may have been raised
	return &Rescoping{admission: a, signature: current, First: stored == ""}
}

// Step judges the pages with ids above from, up to and including to.
func (r *Rescoping) Step(from, to int64) {
	a := r.admission
	for _, id := range a.db.IDs(`SELECT id FROM _page WHERE id > ? AND id <= ?`, from, to) {
		a.pages.Edit(id, func(p *urlstate.Page) {
			urgency := max(p.Urgency, urlstate.Normal)
			p.Urgency = urlstate.NotQueued
			a.rejudge(p, urgency)
		})
	}
}

// End records that all pages have been judged.
func (r *Rescoping) End() { metaScope.Store(r.admission.db, r.signature) }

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
func (a *Admission) Refresh(from, to int64) {
	a.pages.RefreshBetween(from, to)
	a.reviewWhere(`id > ? AND id <= ? AND hold = {hold.private}`, from, to)
}
