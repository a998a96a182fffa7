package frontier

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// Content is expected of a seed, and of a page that has lost its own. If such a page redirects,
// the one at the end stands in for it. A stand-in that is a login fails, and one
// that fails is in the crawl only while the redirect lasts.

func isContentExpected(p *urlstate.Page) bool { return p.Found.Seed() || p.LostAt != 0 }

func isFoundByRedirect(p *urlstate.Page) bool {
	return p.Found == urlstate.FoundRedirect || p.Found == urlstate.FoundSeedRedirect
}

// wayTo returns the redirects by which a page is in the crawl, from the first, and then the page itself.
func (r *Redirects) wayTo(p *urlstate.Page) []*urlstate.Page {
	way := []*urlstate.Page{p}
	for isFoundByRedirect(p) && p.Via != 0 && len(way) <= scope.MaxRedirects {
		via := r.pages.Load(p.Via)
		if via.State != urlstate.Redirect || via.RedirectTo != p.ID {
			break
		}
		way, p = append(way, via), via
	}
	slices.Reverse(way)
	return way
}

// wayFrom returns the pages that are in the crawl by a page's redirect, from the nearest.
func (r *Redirects) wayFrom(p *urlstate.Page) (way []*urlstate.Page) {
	for p.State == urlstate.Redirect && p.RedirectTo != 0 && len(way) <= scope.MaxRedirects {
		next := r.pages.Load(p.RedirectTo)
		if !isFoundByRedirect(next) || next.Via != p.ID {
			break
		}
		way, p = append(way, next), next
	}
	return way
}

// EndAtLogin reports whether a page is a stand-in, and its answer only a login.
// One that has content is left to the rules for losing it.
func (r *Redirects) EndAtLogin(p *urlstate.Page, doc *visit.Document) bool {
	if p.State == urlstate.OK || !isFoundByRedirect(p) {
		return false
	}
	way := r.wayTo(p)
	first := slices.IndexFunc(way[:len(way)-1], isContentExpected)
	if first < 0 {
		return false
	}
	var targets []string
	for _, target := range way[first+1:] {
		targets = append(targets, target.URL)
	}
	return urlstate.IsLogin(way[first].URL, targets, doc)
}

// StandsInForLostPage reports whether a page is in the crawl by the redirect of one that has lost its content.
func (r *Redirects) StandsInForLostPage(p *urlstate.Page) bool {
	way := r.wayTo(p)
	return slices.ContainsFunc(way[:len(way)-1], func(p *urlstate.Page) bool { return p.LostAt != 0 })
}

// NoteLoss takes a page that has failed or lost its content, and is not yet saved. If its seed has ceased to
// redirect to it, it is no seed any more: last month's release or a maintenance page may well be deleted.
// Until then it stays one, since the seed may be the one that has a bad day.
func (r *Redirects) NoteLoss(p *urlstate.Page) {
	if p.Found != urlstate.FoundSeedRedirect {
		return
	}
	first := r.wayTo(p)[0]
	if first.Found != urlstate.FoundSeedRedirect {
		return
	}
	seed := r.pages.Load(first.Via)
	// Otherwise the seed has moved here, or both have the same trouble.
	isItselfAgain := seed.State == urlstate.OK && (p.Arrival == 0 || seed.Arrival < p.Arrival)
	pointsElsewhere := seed.State == urlstate.Redirect && seed.Arrival == 0 && p.State != urlstate.Redirect
	doesWithoutIt := seed.LostAt == 0 && (isItselfAgain || pointsElsewhere)
	anotherSeedLeadsHere := r.db.Int(`
		SELECT 1 FROM _page WHERE redirect_to = ? AND state = {state.redirect} AND +found BETWEEN {found.seeds}`, first.ID) != 0
	if doesWithoutIt && !anotherSeedLeadsHere && weburl.Site(seed.URL) == weburl.Site(p.URL) {
		p.Found = urlstate.FoundRedirect
	}
}

// RetryLogins makes the seeds due that lead to a login, since a new run may have been given the right one.
func (r *Redirects) RetryLogins() {
	for _, login := range r.db.IDs(`SELECT id FROM _page WHERE found BETWEEN {found.seeds} AND reason = ?`, urlstate.ReasonLogin) {
		for _, id := range r.db.IDs(`
			WITH RECURSIVE upstream(id) AS (
				SELECT ?1 UNION SELECT p.id FROM upstream JOIN _page p ON p.redirect_to = upstream.id WHERE p.state = {state.redirect})
			SELECT id FROM upstream WHERE id <> ?1`, login) {
			r.recheck(`id = ? AND found BETWEEN {found.seeds}`, id)
		}
	}
}

// formerWayToFailure returns the pages by which a page led to a failing stand-in, if it has just ceased to.
func (r *Redirects) formerWayToFailure(p, before *urlstate.Page) []*urlstate.Page {
	if p.RedirectTo == before.RedirectTo {
		return nil
	}
	way := r.wayFrom(before)
	endsInFailure := len(way) > 0 && way[len(way)-1].State == urlstate.Error
	if !endsInFailure || !slices.ContainsFunc(r.wayTo(before), isContentExpected) {
		return nil
	}
	return way
}

// dropWay takes such pages out of the crawl. The failure would otherwise count
// against the seed for good, and a login would become a document at its next visit.
func (s *Seeds) dropWay(way []*urlstate.Page) {
	for _, p := range way {
		s.admission.drop(p.ID)
		s.forgetDetour(p.ID)
	}
	// Other redirects bring them back at once, and links at the next walk from the seeds.
	for _, p := range way {
		other := s.db.Int(`SELECT id FROM _page WHERE redirect_to = ? AND state = {state.redirect}
			ORDER BY found BETWEEN {found.seeds} DESC, lost_at DESC LIMIT 1`, p.ID)
		if other != 0 {
			s.admission.discoverRedirectTarget(s.pages.Load(other), p.URL)
		}
		s.pages.MarkPathsStale()
	}
}
