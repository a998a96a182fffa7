package pagetable

import (
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// InheritedPin returns the fastest layer that the pages are pinned to which redirect to a URL, since
// their content is there. It is only a floor, or one old link could slow down the front page. So base stands for none.
func InheritedPin(db *sqlite.Conn, layers *config.Layers, url string) (fastest scheduler.Layer) {
	if len(layers.Pins) == 0 {
		return scheduler.Base
	}
	for _, source := range sqlite.Column[string](db, `
		WITH RECURSIVE upstream(id, url) AS (
			SELECT id, url FROM _page WHERE url = ?1
			UNION SELECT p.id, p.url FROM upstream JOIN _page p ON p.redirect_to = upstream.id
				WHERE p.state = {state.redirect} AND p.lost_at IS NULL AND p.hold <> {hold.scope})
		SELECT url FROM upstream WHERE url <> ?1`, url) {
		layer, _ := layers.Pin(source)
		fastest = max(fastest, layer)
	}
	return fastest
}

// pinHeirOf returns the page that inherits a page's pin, should it have one, or 0.
func pinHeirOf(p *urlstate.Page) int64 {
	if p.State != urlstate.Redirect || p.LostAt != 0 {
		return 0
	}
	return p.RedirectTo
}

// movePin has the pages planned again that lose or gain a page's pin. It spares
// all others, since planning a page reads all the redirects to it.
func (t *Table) movePin(page, from, to int64) {
	isPinned := func(id int64) bool { return t.db.Int(`SELECT pinned FROM _page WHERE id = ?`, id) != 0 }
	if from == to || !isPinned(page) {
		return
	}
	if from != 0 {
		t.MarkChanged(from)
	}
	if to != 0 && !isPinned(to) {
		t.MarkChanged(to)
	}
}
