package storage

import (
	"context"
	"errors"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/frontier/reach"
)

// Reroute finds the shortest paths from the seeds again if links have gone since it last did,
// and raises the depth of the pages whose path has grown longer. Unless scope.keep_unlinked
// is set, the pages that can no longer be reached leave the crawl; it returns their number.
func (w *Writer) Reroute(ctx context.Context, conn *ReadConn) (dropped int, err error) {
	var (
		needed bool
		rules  config.Scope
	)
	if err := w.update(func() { needed, rules = w.paths.BeginWalk(), w.settings.Scope }); err != nil || !needed {
		return 0, err
	}
	paths, err := reach.Walk(ctx, conn.db, rules.FollowNofollow)
	inChunks := func(body func(from, to int64)) error {
		return w.inChunks(ctx, "_page", func(from, to int64) {
			w.paths.CatchUp(context.WithoutCancel(ctx), paths)
			body(from, min(to, paths.Last))
		})
	}
	survey := newUnlinkedSurvey()
	if err == nil {
		err = inChunks(func(from, to int64) {
			for _, p := range w.applyPaths(paths, from, to) {
				survey.add(p)
			}
		})
	}
	if err == nil && !rules.KeepUnlinked {
		err = inChunks(func(from, to int64) { dropped += w.dropUnlinked(survey, w.readPaths(paths, from, to)) })
	}
	return dropped, errors.Join(err, w.update(func() { w.paths.EndWalk(err == nil) }))
}

// walkedPage is a page with what a walk has found for it.
type walkedPage struct {
	id, host   int64
	state      urlstate.State
	found      urlstate.Found
	depth      int32
	isDocument bool
	unlinkedAt int64
	// newlyLostAt is when it lost its content, if it has not been visited since.
	newlyLostAt int64
	step        reach.Step
}

// canBeDropped reports whether the page is in the crawl, though no seed leads to it.
func (p walkedPage) canBeDropped() bool {
	hasLeft := p.found == urlstate.FoundNoMore || p.state == urlstate.External
	return !p.step.Reached && !hasLeft && !p.found.Given()
}

// readPaths returns the pages with ids above from, up to and including to.
func (w *Writer) readPaths(paths *reach.Paths, from, to int64) (pages []walkedPage) {
	for scan := range w.db.Rows(`
		SELECT id, host, state, found, depth, state = {state.ok} AND id IN (SELECT page FROM _document), unlinked_at,
			iif(lost_at = visited_at AND due IS NOT NULL, lost_at, 0)
		FROM _page WHERE id > ? AND id <= ?`, from, to) {
		var p walkedPage
		scan(&p.id, &p.host, &p.state, &p.found, &p.depth, &p.isDocument, &p.unlinkedAt, &p.newlyLostAt)
		p.step = paths.LastStep(p.id)
		pages = append(pages, p)
	}
	return pages
}

// applyPaths brings the pages with ids above from, up to and including to, in line with a walk, and returns them.
func (w *Writer) applyPaths(paths *reach.Paths, from, to int64) []walkedPage {
	pages := w.readPaths(paths, from, to)
	for _, p := range pages {
		hasPath := p.step.Reached && p.step.Found != urlstate.FoundNoMore && !p.found.Given()
		if hasPath && (p.step.Depth > p.depth || p.found == urlstate.FoundNoMore) {
			w.frontier.Admission.Reroute(p.id, p.step.Found, p.step.Via, int(p.step.Depth))
		}
		isKept := p.step.Reached || (p.state == urlstate.OK && w.settings.Scope.KeepUnlinked)
		switch {
		case isKept && p.unlinkedAt != 0:
			w.pages.SetUnlinked(p.id, 0)
		case !isKept && p.unlinkedAt == 0:
			w.pages.SetUnlinked(p.id, w.db.Now())
		}
	}
	return pages
}
