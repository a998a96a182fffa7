package report

import (
	"context"

	"github.com/tiercel-crawler/tiercel/storage"
)

// FollowRedirects returns the page that a visitor of a page would end at, as far as the crawl knows.
func FollowRedirects(ctx context.Context, db *storage.DB, page Page) (Page, error) {
	r := newReader(ctx, db)
	for seen := map[int64]bool{}; !seen[page.ID]; {
		seen[page.ID] = true
		var target int64
		if r.get(`SELECT id FROM _pages WHERE id = (SELECT redirect_to FROM _pages WHERE id = ?)`, args{page.ID}, &target) {
			page = r.page(target)
		}
	}
	return page, r.err
}
