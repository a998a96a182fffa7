package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

// Reroute gives a page another path from a seed, and judges it by that.
func (a *Admission) Reroute(id int64, found urlstate.Found, via int64, depth int) {
	a.pages.Edit(id, func(p *urlstate.Page) {
		// The walk cannot tell a trap, a nofollow link or a feed of comments from a plain link.
		if p.Found.Strength() != 0 && p.Found != urlstate.FoundCommentFeed {
			p.Found = found
		}
		p.Via, p.Depth = via, depth
		a.rejudge(p, urlstate.Normal)
	})
}

// Drop takes a page out of the crawl, with its content, until something leads to it again.
func (a *Admission) Drop(id int64) {
	a.pages.Edit(id, func(p *urlstate.Page) {
		p.Found, p.Via, p.Depth = urlstate.FoundNoMore, 0, scope.Unlinked
		a.rejudge(p, urlstate.Normal)
	})
}

// LinksAreKnown reports whether it is known what a host's pages lead to. It is not
// while some wait to be fetched, since a link may have moved there, or while a seed of the host fails.
func (a *Admission) LinksAreKnown(host int64) bool {
	return a.db.Int(`
		SELECT EXISTS (SELECT 1 FROM _page WHERE host = ?1 AND urgency IS NOT NULL)
			OR EXISTS (SELECT 1 FROM _page INDEXED BY _page_due WHERE host = ?1 AND layer IN ({layer.base}, {layer.daily}, {layer.realtime})
				AND due <= ?2 AND recheck <> {recheck.none})
			OR EXISTS (SELECT 1 FROM _held_page CROSS JOIN _page ON id = page WHERE host = ?1 AND due IS NOT NULL)
			OR EXISTS (SELECT 1 FROM _page INDEXED BY _page_due WHERE host = ?1 AND due IS NOT NULL AND checked_at IS NOT NULL
				AND found IN ({found.seed}, {found.guessed_seed}, {found.seed_redirect}) AND state IN ({state.error}, {state.blocked}))`,
		host, a.db.Now()) == 0
}
