package report

import (
	"context"

	"github.com/tiercel-crawler/tiercel/storage"
)

// Facts is what a page says about itself, as in the view page_facts.
type Facts struct {
	Description, H1, Lang, Published, Robots string
	H1Count, Words, Bytes                    int
	// WhyNot is why the page is not indexable, or "".
	WhyNot string
}

// FactsOf returns the facts of the page at a URL, or nil if it has none.
func FactsOf(ctx context.Context, db *storage.DB, url string) (*Facts, error) {
	r := newReader(ctx, db)
	var f Facts
	if !r.get(`
		SELECT ifnull(description, ''), ifnull(h1, ''), ifnull(lang, ''), ifnull(published, ''), ifnull(robots, ''),
			h1_count, words, bytes, ifnull(why_not, '')
		FROM page_facts WHERE url = ?`, args{url},
		&f.Description, &f.H1, &f.Lang, &f.Published, &f.Robots, &f.H1Count, &f.Words, &f.Bytes, &f.WhyNot) {
		return nil, r.err
	}
	return &f, r.err
}
