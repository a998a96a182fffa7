package outage

import (
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// minGrowthBytes is more than the ids and times in a holding page vary by.
const minGrowthBytes = 20

// NoteLoss keeps a page's LostAt, by which it is failing and tried again soon. It takes a believed
// visit's page, with its new text and not yet saved.
func (g *Guard) NoteLoss(p, before *urlstate.Page, fate Fate) {
	onlyFailed := p.Failures > 0 && p.Answered()
	isLoss := fate == Lost || (fate == Changed && g.hasTakenAnothersText(p, before))
	switch {
	case onlyFailed, !isLoss && p.LostAt == 0:
	case p.State == urlstate.Redirect && g.redirectsToItsContent(p):
		p.LostAt = 0
	case isLoss:
		p.LostAt = p.VisitedAt
	case p.State == urlstate.OK && (fate == Changed || g.isBack(p, before)):
		p.LostAt = 0
	}
}

// hasTakenAnothersText reports whether a page now says what another of its host said while it still had
// a text of its own. A mirror, a copy that catches up, or a front page with the latest post has lost nothing.
func (g *Guard) hasTakenAnothersText(p, before *urlstate.Page) bool {
	hadOwnAt := before.CheckedAt
	if len(before.History) == 0 { // it has had content only once, and the rest of that first crawl came after it
		hadOwnAt = (before.CheckedAt + p.VisitedAt) / 2
	}
	return before.Text != 0 && g.db.Int(`
		SELECT 1 FROM _page WHERE text = ? AND id <> ? AND host = ? AND old_text IS NOT ?
			AND coalesce(changed_at, first_fetched, first_seen) < ? LIMIT 1`,
		p.Text, p.ID, p.Host, before.Text, hadOwnAt) != 0
}

// isBack reports whether a page that had lost its content answers again, may be indexed again, or is being filled again.
func (g *Guard) isBack(p, before *urlstate.Page) bool {
	if before.State != urlstate.OK || (before.NoIndex && !p.NoIndex) {
		return true
	}
	if p.Kind == urlstate.KindListing {
		return p.ChangeCount > before.ChangeCount
	}
	return p.Text != before.Text && g.textBytes(p.Text) >= g.textBytes(before.Text)+minGrowthBytes
}

func (g *Guard) textBytes(text int64) int64 {
	return g.db.Int(`SELECT octet_length(text) FROM _text WHERE id = ?`, text)
}

// redirectsToItsContent reports whether a redirect leads to what its page had: the same text, another
// sitemap or feed, or the page that it redirected to at first. One that has only ever redirected had nothing.
func (g *Guard) redirectsToItsContent(p *urlstate.Page) bool {
	if p.Kind == urlstate.KindPage && p.Arrival == 0 {
		return true
	}
	var isItsText, isListing, isOlder bool
	g.db.Get(`
		WITH RECURSIVE onward(id) AS (
			SELECT ?1 UNION SELECT redirect_to FROM onward JOIN _page USING (id) WHERE state = {state.redirect})
		SELECT text = (SELECT base FROM _version WHERE page = ?2 ORDER BY number DESC LIMIT 1),
			kind = {kind.listing}, arrival < ?3
		FROM onward CROSS JOIN _page USING (id) WHERE state = {state.ok}`,
		sqlite.Args{p.RedirectTo, p.ID, p.Arrival}, &isItsText, &isListing, &isOlder)
	if p.Kind == urlstate.KindListing {
		return isListing
	}
	wasFoundLater := p.RedirectTo > p.ID
	isFirstTarget := isOlder && wasFoundLater && g.db.Int(`
		SELECT 1 FROM _page WHERE id = ? AND via = ? AND found IN ({found.redirect}, {found.seed_redirect})`, p.RedirectTo, p.ID) != 0
	return isItsText || isFirstTarget
}
