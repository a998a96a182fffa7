package report

import (
	"context"

	"github.com/tiercel-crawler/tiercel/internal/document/diff"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Comparison is what separates the titles and main content of two pages, or of one before
// and after its last change.
type Comparison struct {
	Old string `json:"old_url"`
	New string `json:"new_url"`
	// ChangedAt is set for a page's last change.
	ChangedAt Time `json:"last_changed,omitzero"`
	// From and To are set for two versions of a document.
	From *Version `json:"from,omitzero"`
	To   *Version `json:"to,omitzero"`
	Same bool     `json:"same"`
	diff.Result
}

func (c *Comparison) compare(before, after diff.Version) {
	c.Result = diff.Compare(before, after)
	c.Same = c.IsEmpty()
}

// Compare sets two pages against each other.
func Compare(ctx context.Context, db *storage.DB, oldID, newID int64) (Comparison, error) {
	r := newReader(ctx, db)
	oldPage, newPage := r.page(oldID), r.page(newID)
	c := Comparison{Old: oldPage.URL, New: newPage.URL}
	c.compare(r.presentVersion(oldPage), r.presentVersion(newPage))
	return c, r.err
}

// LastChange sets a page against what it was before. If no change
// is stored, the result is Same and has no ChangedAt.
func LastChange(ctx context.Context, db *storage.DB, id int64) (Comparison, error) {
	r := newReader(ctx, db)
	page := r.page(id)
	c := Comparison{Old: page.URL, New: page.URL}
	var (
		before, after diff.Version
		hasOnlyText   bool
	)
	changed := r.get(`
		SELECT changed_at, old_title IS NULL, ifnull(old_title, title), ifnull(old_text, ''), old_marks, title, ifnull(text, ''), marks
		FROM _texts WHERE page = ? AND (old_text IS NOT NULL OR old_title IS NOT NULL)`, args{id}, &c.ChangedAt, &hasOnlyText,
		&before.Title, &before.Text, (*[]byte)(&before.Marks), &after.Title, &after.Text, (*[]byte)(&after.Marks))
	if !changed {
		r.presentVersion(page) // to refuse a page that has no text
	}
	if hasOnlyText {
		after.Marks = nil
	}
	c.compare(before, after)
	return c, r.err
}

// presentVersion fails the report if the page has no text.
func (r *reader) presentVersion(page Page) (v diff.Version) {
	found := r.get(`SELECT title, text, marks FROM _texts WHERE page = ? AND text IS NOT NULL`, args{page.ID}, &v.Title, &v.Text, (*[]byte)(&v.Marks))
	if !found && r.err == nil {
		r.err = &NoTextError{page}
	}
	return v
}
