package pagetable

import "github.com/tiercel-crawler/tiercel/internal/urlstate"

// Changes is what the writes of one step, such as the storing of a visit, leave to be done
// at its end. Every part of the storage adds to it, and only storage.Writer acts on it.
type Changes struct {
	// Pages may need another due time, or another row in the documents.
	Pages []int64
	// Graph is true if the nodes of the link graph are no longer those that were ranked.
	Graph bool
	// PathsStale is true if a path from a seed to some page may have gone.
	PathsStale bool
	// LeadElsewhere are the pages that have new links, or a new claim to have them followed.
	LeadElsewhere []int64
}

// EndStep returns the changes since its last call.
func (t *Table) EndStep() Changes {
	changes := t.changes
	t.changes = Changes{}
	return changes
}

// MarkChanged adds to [Changes.Pages].
func (t *Table) MarkChanged(ids ...int64) {
	for _, id := range ids {
		last := len(t.changes.Pages) - 1
		if last < 0 || t.changes.Pages[last] != id {
			t.changes.Pages = append(t.changes.Pages, id)
		}
	}
}

// MarkPathsStale sets [Changes.PathsStale].
func (t *Table) MarkPathsStale() { t.changes.PathsStale = true }

func (t *Table) noteSaved(p, before *urlstate.Page) {
	t.MarkChanged(p.ID)
	t.movePin(p.ID, pinHeirOf(before), pinHeirOf(p))
	if graphRoleOf(p) != graphRoleOf(before) {
		t.changes.Graph = true
	}
	leadsElsewhere := exitsOf(p) != exitsOf(before)
	if leadsElsewhere && before.Answered() {
		t.MarkPathsStale()
	}
	if p.Answered() && (leadsElsewhere || p.Found != before.Found) {
		t.changes.LeadElsewhere = append(t.changes.LeadElsewhere, p.ID)
	}
}

// graphRole is all that the link graph takes from a page, except its links.
type graphRole struct {
	isNode     bool
	forwards   bool
	redirectTo int64
}

func graphRoleOf(p *urlstate.Page) graphRole {
	redirectsForNow := p.State == urlstate.Redirect && !p.Forwards()
	live := p.State == urlstate.Queued || p.State == urlstate.OK || redirectsForNow
	return graphRole{isNode: live && p.Kind == urlstate.KindPage, forwards: p.Forwards(), redirectTo: p.RedirectTo}
}

// exits stands for all the ways in which a page leads to others.
type exits struct {
	state                       urlstate.State
	links, redirectTo, declared int64
	listingVersion              int
}

func exitsOf(p *urlstate.Page) exits {
	e := exits{state: p.State, links: p.LinksHash, redirectTo: p.RedirectTo, declared: p.Declared}
	if p.Kind == urlstate.KindListing {
		e.listingVersion = p.ChangeCount
	}
	return e
}
