package storage

import (
	"context"
	"errors"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/frontier/reach"
)

// Reroute finds the shortest paths from the seeds again if links have gone since it last did,
// and raises the depth of the pages whose path has grown longer. Unless scope.keep_unlinked
// is set, the pages that can no longer be reached leave the crawl; it returns their number.
func (w *Writer) Reroute(ctx context.Context, conn *ReadConn) (unlinked int, err error) {
	var (
		tracker          = w.paths
		needed, nofollow bool
	)
	if err := w.update(func() { needed, nofollow = tracker.BeginWalk(), w.settings.Scope.FollowNofollow }); err != nil || !needed {
		return 0, err
	}
	paths, err := reach.Walk(ctx, conn.db, nofollow)
	if err == nil {
		linksKnown := map[int64]bool{} // by host
		err = w.inChunks(ctx, "_page", func(from, to int64) {
			tracker.CatchUp(context.WithoutCancel(ctx), paths)
			unlinked += w.applyPaths(paths, from, min(to, paths.Last), func(_, host int64) bool {
				if w.settings.Scope.KeepUnlinked {
					return false
				}
				if _, asked := linksKnown[host]; !asked {
					linksKnown[host] = w.frontier.Admission.LinksAreKnown(host)
				}
				if !linksKnown[host] {
					tracker.MarkStale()
				}
				return linksKnown[host]
			})
		})
	}
	return unlinked, errors.Join(err, w.update(func() { tracker.EndWalk(err == nil) }))
}

// applyPaths brings the pages with ids above from, up to and including to, in line with a walk.
// It forgets each unreachable page that mayForget allows, and returns how many of those had content.
func (w *Writer) applyPaths(paths *reach.Paths, from, to int64, mayForget func(id, host int64) bool) (forgotten int) {
	type stored struct {
		id, host int64
		state    urlstate.State
	}
	var longer, lost []stored
	for scan := range w.db.Rows(`
		SELECT id, host, state, depth, found FROM _page WHERE id > ? AND id <= ? AND found NOT IN ({found.seed}, {found.guessed_seed})`, from, to) {
		var (
			p     stored
			depth int32
			found urlstate.Found
		)
		scan(&p.id, &p.host, &p.state, &depth, &found)
		switch step := paths.LastStep(p.id); {
		case step.Reached && step.Found != urlstate.FoundNoMore && (step.Depth > depth || found == urlstate.FoundNoMore):
			longer = append(longer, p)
		case !step.Reached && found != urlstate.FoundNoMore && p.state != urlstate.External:
			lost = append(lost, p)
		}
	}
	for _, p := range longer {
		step := paths.LastStep(p.id)
		w.frontier.Admission.Reroute(p.id, step.Found, step.Via, int(step.Depth))
	}
	for _, p := range lost {
		if mayForget(p.id, p.host) {
			w.frontier.Admission.Forget(p.id)
			if p.state == urlstate.OK {
				forgotten++
			}
		}
	}
	return forgotten
}
