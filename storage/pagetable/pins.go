package pagetable

import (
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// InheritedPin returns the fastest layer that the pages are pinned to which redirect to a URL, since
// their content is there. A pin to base does not count, or one old link could slow down the front page.
func InheritedPin(db *sqlite.Conn, layers *config.Layers, url string) (fastest scheduler.Layer, isPinned bool) {
	if len(layers.Pins) == 0 {
		return scheduler.Base, false
	}
	for _, source := range sqlite.Column[string](db, `
		WITH RECURSIVE upstream(id, url) AS (
			SELECT id, url FROM _page WHERE url = ?1
			UNION SELECT p.id, p.url FROM upstream JOIN _page p ON p.redirect_to = upstream.id WHERE p.state = {state.redirect} AND p.lost_at IS NULL)
		SELECT url FROM upstream WHERE url <> ?1`, url) {
		layer, _ := layers.Pin(source)
		fastest = max(fastest, layer)
	}
	return fastest, fastest > scheduler.Base
}
