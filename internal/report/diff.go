package report

import (
	"context"

	"github.com/tiercel-crawler/tiercel/internal/diff"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Comparison is what separates the main texts of two pages, or of one before
// and after its last change.
type Comparison struct {
	Old string `json:"old_url"`
	New string `json:"new_url"`
	// ChangedAt is set for a page's last change.
	ChangedAt Time `json:"last_changed,omitzero"`
	Same      bool `json:"same"`
	diff.Result
}

func (c *Comparison) compare(before, after diff.Version) {
	c.Result = diff.Compare(before, after)
	c.Same = c.IsEmpty()
}

// Compare sets the main texts of two pages against each other.
func Compare(ctx context.Context, db *storage.DB, oldID, newID int64) (Comparison, error) {
	r := newReader(ctx, db)
	oldPage, newPage := r.page(oldID), r.page(newID)
	c := Comparison{Old: oldPage.URL, New: newPage.URL}
	c.compare(diff.Version{Text: r.text(oldPage)}, diff.Version{Text: r.text(newPage)})
	return c, r.err
}

// LastChange sets a page's main text against what it was before. If no change
// is stored, the result is Same and has no ChangedAt.
func LastChange(ctx context.Context, db *storage.DB, id int64) (Comparison, error) {
	r := newReader(ctx, db)
	page := r.page(id)
	c := Comparison{Old: page.URL, New: page.URL}
	var oldText, newText string
	changed := r.get(`
		SELECT changed_at, old_text, ifnull(text, '') FROM _texts WHERE page = ? AND old_text IS NOT NULL`, args{id}, &c.ChangedAt, &oldText, &newText)
	if !changed {
		r.text(page) // to refuse a page that has none
	}
	c.compare(diff.Version{Text: oldText}, diff.Version{Text: newText})
	return c, r.err
}

// text fails the report if the page has none.
func (r *reader) text(page Page) (text string) {
	found := r.get(textOfPage, args{page.ID}, &text)
	if !found && r.err == nil {
		r.err = &NoTextError{page}
	}
	return text
}
