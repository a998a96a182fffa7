package storage

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// forgetStep is how many URLs one transaction tries to forget. It costs a few passes over tables.
const forgetStep = 10_000

// forgetUnlinked deletes the URLs that have no content, are no seeds, and that nothing has led to
// for history.keep. Without that, a site that churns would grow the file and the requests for ever.
func (w *Writer) forgetUnlinked(ctx context.Context) error {
	return w.inSteps(ctx, func() (more bool) {
		keep := w.settings.History.Keep
		if keep == 0 {
			return false
		}
		expiry := w.db.Now() - keep.Milliseconds()
		expired := w.db.IDs(`SELECT id FROM _page WHERE unlinked_at < ? AND state <> {state.ok} LIMIT ?`, expiry, forgetStep)
		left := expired
		for len(left) > 0 && w.db.Err() == nil { // a redirect that goes may free its target
			needed := w.stillNeeded(left)
			free := slices.DeleteFunc(slices.Clone(left), func(id int64) bool { return needed[id] })
			if len(free) == 0 {
				break
			}
			w.content.Forget(free)
			w.frontier.Forget(free)
			left = slices.DeleteFunc(slices.Clone(left), func(id int64) bool { return !needed[id] })
		}
		for _, id := range left {
			w.pages.SetUnlinked(id, expiry+min(keep, 24*time.Hour).Milliseconds()) // to be looked at again tomorrow
		}
		return len(expired) == forgetStep
	})
}

// stillNeeded returns those of some pages that a row refers to: a link from a page that
// is kept, say, or an entry that a follower may yet read. It goes by the references in the
// schema, so that no table can be left pointing at nothing.
func (w *Writer) stillNeeded(pages []int64) map[int64]bool {
	// The id of the last page would be given out again, perhaps while a visit still has it.
	needed := map[int64]bool{w.db.Int(`SELECT max(id) FROM _page`): true}
	for _, reference := range sqlite.Column[string](w.db, `
		SELECT t.name || '.' || k."from" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
		WHERE t.type = 'table' AND t.name GLOB '_*' AND k."table" = '_page'`) {
		table, column, _ := strings.Cut(reference, ".")
		switch reference {
		case "_fetch_log.page", "_rendering.page", "_representative.page", "_page.via", "_page.loops_to":
			continue // these go with the page
		case "_link.target":
			table = "_links" // which can use its index
		}
		for _, id := range w.db.IDs(`SELECT DISTINCT `+column+` FROM `+table+` WHERE `+column+` IN (SELECT value FROM json_each(?))`, sqlite.List(pages)) {
			needed[id] = true
		}
	}
	return needed
}
