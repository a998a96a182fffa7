package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/outage"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// metaPathsStale is true if a link, redirect or sitemap entry may have gone since
// the paths from the seeds were last walked.
const metaPathsStale sqlite.Meta[bool] = "paths_stale"

// PathTracker notes the changes to pages that can alter the shortest paths from the seeds.
type PathTracker struct {
	db      *sqlite.Conn
	stale   bool
	walking bool
	stored  []int64 // the pages that have led somewhere new during the walk
}

// note is for a page that has been saved.
func (t *PathTracker) note(p, before *urlstate.Page) {
	same := p.State == before.State && p.LinksHash == before.LinksHash && p.RedirectTo == before.RedirectTo &&
		p.Declared == before.Declared && (p.Kind != urlstate.KindListing || p.ChangeCount == before.ChangeCount)
	if !same && before.Answered() {
		t.MarkStale()
	}
	if t.walking && p.Answered() && (!same || p.Found != before.Found) {
		t.stored = append(t.stored, p.ID)
	}
}

// MarkStale asks for another walk.
func (t *PathTracker) MarkStale() {
	if !t.stale {
		t.stale = true
		metaPathsStale.Store(t.db, true)
	}
}

// BeginWalk reports whether a walk is needed. If so, the caller must end it.
func (t *PathTracker) BeginWalk() bool {
	t.walking, t.stale = metaPathsStale.Load(t.db), false
	return t.walking
}

// TakeStored returns the pages whose links the walk may have missed.
func (t *PathTracker) TakeStored() (ids []int64) {
	ids, t.stored = t.stored, nil
	return ids
}

// EndWalk records that the paths are up to date, if the walk was completed and nothing has gone since it began.
func (t *PathTracker) EndWalk(completed bool) {
	t.walking, t.stored = false, nil
	metaPathsStale.Store(t.db, t.stale || !completed)
}

// Reroute gives a page another path from a seed, and judges it by that.
func (f *Frontier) Reroute(id int64, found urlstate.Found, via int64, depth int) {
	f.Pages.Edit(id, func(p *urlstate.Page) {
		// The walk cannot tell a trap, a nofollow link or a feed of comments from a plain link.
		if p.Found.Strength() != 0 && p.Found != urlstate.FoundCommentFeed {
			p.Found = found
		}
		p.Via, p.Depth = via, depth
		f.rejudge(p, urlstate.Normal)
	})
}

// Forget takes a page out of the crawl, with its content, until something leads to it again.
func (f *Frontier) Forget(id int64) {
	f.Pages.Edit(id, func(p *urlstate.Page) {
		p.Found, p.Via, p.Depth = urlstate.FoundNoMore, 0, scope.Unlinked
		f.rejudge(p, urlstate.Normal)
	})
}

// LinksAreKnown reports whether it is known what a host's pages lead to. It is not
// while some wait to be fetched, since a link may have moved there, or while a seed of the host fails.
func (f *Frontier) LinksAreKnown(host int64) bool {
	return !f.seedShowsANotice(host) && f.db.Int(`
		SELECT EXISTS (SELECT 1 FROM _page WHERE host = ?1 AND urgency IS NOT NULL)
			OR EXISTS (SELECT 1 FROM _page INDEXED BY _page_due WHERE host = ?1 AND layer IN ({layer.base}, {layer.daily}, {layer.realtime})
				AND due <= ?2 AND recheck <> {recheck.none})
			OR EXISTS (SELECT 1 FROM _held_page CROSS JOIN _page ON id = page WHERE host = ?1 AND due IS NOT NULL)
			OR EXISTS (SELECT 1 FROM _page INDEXED BY _page_due WHERE host = ?1 AND due IS NOT NULL AND checked_at IS NOT NULL
				AND found IN ({found.seed}, {found.guessed_seed}, {found.seed_redirect}) AND state IN ({state.error}, {state.blocked}))`,
		host, f.db.Now()) == 0
}

// seedShowsANotice reports whether a seed that led into a host has lost all its links to it, less
// than outage.hold ago. A notice on the front page alone must not cost a site all its documents.
func (f *Frontier) seedShowsANotice(host int64) bool {
	return f.db.Int(`
		SELECT EXISTS (
				SELECT 1 FROM _page p INDEXED BY _page_due CROSS JOIN _page seed ON seed.id = p.via
				WHERE p.host = ?1 AND p.due IS NOT NULL AND p.found = {found.link}
					AND seed.found IN ({found.seed}, {found.guessed_seed}, {found.seed_redirect})
					AND max(ifnull(seed.changed_at, 0), ifnull(seed.demoted_at, 0)) > ?2
					AND NOT EXISTS (SELECT 1 FROM _link CROSS JOIN _page t ON t.id = target WHERE source = seed.id AND t.host = ?1 AND t.id <> seed.id))
			AND (SELECT count(*) FROM _page INDEXED BY _page_due CROSS JOIN _document ON page = id WHERE host = ?1 AND due IS NOT NULL) >= ?3`,
		host, f.db.Now()-f.settings.Outage.Hold.Milliseconds(), outage.MinDocuments) != 0
}
