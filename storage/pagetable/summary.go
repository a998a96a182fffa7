package pagetable

import "github.com/tiercel-crawler/tiercel/internal/urlstate"

// Summary is enough of a page to tell that one more link to it changes nothing.
type Summary struct {
	ID    int64
	Depth int32
	Found urlstate.Found
	// Provisional marks a URL that was taken for a listing or a probe, but has
	// not proved to be one. A link may still make it a page.
	Provisional bool
	// NeverAdmitted marks a page that the scope has kept from being fetched.
	// The scope is wider for listings, so it may still be admitted as one.
	NeverAdmitted bool
}

// Summarise returns the summary of a page.
func Summarise(p *urlstate.Page) Summary {
	failedListing := p.Kind == urlstate.KindListing && p.State == urlstate.Error
	outOfScope := p.State == urlstate.Skipped && p.Hold == urlstate.HoldScope
	return Summary{
		ID: p.ID, Depth: int32(p.Depth), Found: p.Found,
		Provisional:   p.Kind.Hidden() || failedListing,
		NeverAdmitted: p.Kind == urlstate.KindPage && outOfScope && p.VisitedAt == 0,
	}
}
