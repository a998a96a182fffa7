package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/query/changelog"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Version is a document as it was from some time on.
type Version struct {
	URL    string `json:"url"`
	Number int    `json:"version"`
	At     Time   `json:"at"`
	Title  string `json:"title"`
	Bytes  int    `json:"bytes"` // of its text
	// Present is false for all the versions of a document that was removed.
	Present bool `json:"present"`
	// Reread says that the site did not change: other selectors or another release read the page differently.
	Reread bool `json:"reread"`
}

// Versions returns a page's kept versions, oldest first. A page that has never been a document, a seed or pinned has none.
func Versions(ctx context.Context, db *storage.DB, page Page) ([]Version, error) {
	r := newReader(ctx, db)
	versions := list(r, func(v *Version) []any {
		v.URL = page.URL
		return []any{&v.Number, &v.At, &v.Title, &v.Bytes, &v.Present, &v.Reread}
	}, `SELECT number, since, title, text_size, present, reread FROM _versions WHERE page = ? AND listed ORDER BY number`, page.ID)
	return versions, r.err
}

// VersionText returns the main text of one of a page's versions.
func VersionText(ctx context.Context, db *storage.DB, page Page, number int) (text string, err error) {
	r := newReader(ctx, db)
	r.get(`SELECT CAST(substr(content, 1, text_size) AS TEXT) FROM _versions WHERE page = ? AND number = ?`, args{page.ID, number}, &text)
	return text, r.err
}

// NoVersionError means that a page has no version of some number, or none at all.
type NoVersionError struct {
	Page   Page
	Number int
	Kept   []Version
}

func (e *NoVersionError) Error() string {
	n := len(e.Kept)
	switch {
	case n == 1:
		return fmt.Sprintf("%s has no version %d; only version %d is stored", e.Page.URL, e.Number, e.Kept[0].Number)
	case n > 1:
		return fmt.Sprintf("%s has no version %d; versions %d to %d are stored", e.Page.URL, e.Number, e.Kept[0].Number, e.Kept[n-1].Number)
	case e.Page.Duplicate != "":
		return e.Page.URL + " has no versions: it is a copy of another page, and only documents, seeds and pinned pages have them"
	case e.Page.NoIndex:
		return e.Page.URL + " has no versions: it is noindex, and only documents, seeds and pinned pages have them"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s has no versions, since it has no text: %s, %s", e.Page.URL, e.Page.State, e.Page.Reason), ", ")
}

// Unwrap makes the error match ErrNotFound.
func (*NoVersionError) Unwrap() error { return ErrNotFound }

// CompareVersions sets two versions of a page against each other. A to of 0
// stands for the latest, and a from of 0 for the one before to.
func CompareVersions(ctx context.Context, db *storage.DB, page Page, from, to int) (Comparison, error) {
	kept, err := Versions(ctx, db, page)
	if err != nil {
		return Comparison{}, err
	}
	if len(kept) == 0 {
		return Comparison{}, &NoVersionError{Page: page}
	}
	to = cmp.Or(to, kept[len(kept)-1].Number)
	from = cmp.Or(from, max(to-1, kept[0].Number))
	var pair []*Version
	for _, number := range []int{to, from} {
		i := slices.IndexFunc(kept, func(v Version) bool { return v.Number == number })
		if i < 0 {
			return Comparison{}, &NoVersionError{page, number, kept}
		}
		pair = append(pair, &kept[i])
	}
	result, err := changelog.CompareVersions(ctx, db, page.ID, int64(from), int64(to))
	if result == nil {
		return Comparison{}, cmp.Or(err, fmt.Errorf("version %d of %s has just been pruned", min(from, to), page.URL))
	}
	return Comparison{Old: page.URL, New: page.URL, From: pair[1], To: pair[0], Same: result.IsEmpty(), Result: *result}, nil
}
