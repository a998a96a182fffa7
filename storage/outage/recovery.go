package outage

import (
	"cmp"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

// NoteLoss keeps a page's LostAt, by which it is failing and tried again soon. It takes a believed
// visit's page, with its new text and not yet saved.
func (g *Guard) NoteLoss(p, before *urlstate.Page, fate Fate) {
	onlyFailed := p.Failures > 0 && p.Answered()
	isLoss := fate == Lost || (fate == Changed && g.hasTakenAnothersText(p, before))
	switch {
	case onlyFailed, !isLoss && p.LostAt == 0:
	case p.State == urlstate.Redirect && g.redirectsToItsContent(p, before):
		p.LostAt = 0
	case isLoss:
		p.LostAt = p.VisitedAt
	case p.State == urlstate.OK && (fate == Changed || g.isBack(p, before)):
		p.LostAt = 0
	}
}

// hasTakenAnothersText reports whether a page now says what another said while it still had a text of its own.
// A copy that catches up, a front page with the latest post, and a mirror that keeps its title have lost nothing.
func (g *Guard) hasTakenAnothersText(p, before *urlstate.Page) bool {
	hadOwnAt := before.CheckedAt
	if len(before.History) == 0 {
		// It was seen only in a first crawl, which may have gone on for long after it. Of the
		// pages that came since, those nearer to that visit than to this one count as part of it.
		hadOwnAt = (before.CheckedAt + p.VisitedAt) / 2
	}
	return before.Text != 0 && g.db.Int(`
		SELECT 1 FROM _page WHERE text = ? AND id <> ? AND (host = ? OR ?) AND old_text IS NOT ?
			AND coalesce(changed_at, first_fetched, first_seen) < ? LIMIT 1`,
		p.Text, p.ID, p.Host, p.Title != before.Title, before.Text, hadOwnAt) != 0
}

// isBack reports whether a page that had lost its content has it again, although its text is no rewrite.
func (g *Guard) isBack(p, before *urlstate.Page) bool {
	switch {
	case before.State != urlstate.OK, before.NoIndex && !p.NoIndex:
		return true
	case p.Kind == urlstate.KindListing:
		return p.ChangeCount > before.ChangeCount
	case p.Text == before.Text, p.NoIndex:
		return false
	}
	// Without a version from before the loss, nothing counts as shrunken.
	had := int(g.db.Int(`SELECT text_size FROM _version WHERE page = ? AND since < ? ORDER BY number DESC LIMIT 1`, p.ID, p.LostAt))
	isShrunken := func(text int64) bool { return hasShrunk(had, g.textBytes(text), minTextBytes) }
	selectsNewValue := p.ReadWith != 0 && p.Title == before.Title
	return isShrunken(before.Text) && (selectsNewValue || !isShrunken(p.Text))
}

func (g *Guard) textBytes(text int64) int {
	return int(g.db.Int(`SELECT octet_length(text) FROM _text WHERE id = ?`, text))
}

// redirectsToItsContent reports whether a redirect leads to what its page had: the same text, another
// sitemap or feed, or the page that it redirected to at first. One that has only ever redirected had nothing.
func (g *Guard) redirectsToItsContent(p, before *urlstate.Page) bool {
	if p.Kind == urlstate.KindPage && p.Arrival == 0 {
		return true
	}
	endID := g.pages.EndOf(p.RedirectTo)
	if endID == 0 {
		return false
	}
	end := g.pages.Load(endID)
	if end.State != urlstate.OK {
		return false
	}
	if p.Kind == urlstate.KindListing {
		return end.Kind == urlstate.KindListing
	}
	lastText := cmp.Or(before.Text, g.db.Int(`SELECT base FROM _version WHERE page = ? ORDER BY number DESC LIMIT 1`, p.ID))
	ownText := lastText
	if p.LostAt != 0 { // the last one may be the holding page
		ownText = g.db.Int(`SELECT iif(pieces IS NULL, base, 0) FROM _version WHERE page = ? AND since < ? ORDER BY number DESC LIMIT 1`, p.ID, p.LostAt)
	}
	return end.Text != 0 && (end.Text == ownText || g.wasFirstTarget(p, end, lastText))
}

// wasFirstTarget reports whether the end of a redirect was found through it, and had content before the
// redirecting page had any. Then that page's text was the holding page, unless it was much the longer one.
func (g *Guard) wasFirstTarget(p, end *urlstate.Page, lastText int64) bool {
	wasFoundAfterIt := p.RedirectTo > p.ID // ids are given in the order of discovery
	wasFoundThroughIt := wasFoundAfterIt && g.db.Int(`
		SELECT 1 FROM _page WHERE id = ? AND via = ? AND found IN ({found.redirect}, {found.seed_redirect})`, p.RedirectTo, p.ID) != 0
	isMuchShorter := hasShrunk(g.textBytes(lastText), g.textBytes(end.Text), minTextBytes)
	hadContentFirst := end.Arrival < p.Arrival
	return wasFoundThroughIt && hadContentFirst && !isMuchShorter
}
