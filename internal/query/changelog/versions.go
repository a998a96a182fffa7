package changelog

import (
	"context"
	"database/sql"
	"errors"

	"github.com/tiercel-crawler/tiercel/internal/document/diff"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// CompareVersions returns what separates two versions of the page with an id.
// It returns nil if either is not stored.
func CompareVersions(ctx context.Context, db *storage.DB, page, from, to int64) (*diff.Result, error) {
	versions, marksAreKnown := map[int64]diff.Version{}, true
	var (
		number, textSize int64
		title            string
		content          []byte
		textOnly         bool
	)
	for err := range scan.Into(ctx, db, `SELECT number, title, content, text_size, text_only FROM _versions WHERE page = ? AND number IN (?, ?)`,
		[]any{page, from, to}, &number, &title, &content, &textSize, &textOnly) {
		if err != nil {
			return nil, err
		}
		textSize = min(textSize, int64(len(content)))
		versions[number] = diff.Version{Title: title, Text: string(content[:textSize]), Marks: content[textSize:]}
		marksAreKnown = marksAreKnown && !textOnly
	}
	before, hasBefore := versions[from]
	after, hasAfter := versions[to]
	if !hasBefore || !hasAfter {
		return nil, nil
	}
	if !marksAreKnown { // else every link would seem to be new
		before.Marks, after.Marks = nil, nil
	}
	return new(diff.Compare(before, after)), nil
}

// Details tell of the version that an entry or an event is about, however the page has changed since.
type Details struct {
	Title string
	// Diff is what a change altered, as `tiercel diff` prints it, and Summary the same in one short line.
	// A document that is added has them if it has moved or returned, and differs from what it was.
	Diff, Summary string
	// Reread says that the site did not change: other selectors or another release read the page differently.
	Reread bool
}

// Describe returns as much of the details of an entry or an event as the stored versions still show.
func Describe(ctx context.Context, db *storage.DB, id int64) (details Details, err error) {
	var (
		page, version int64
		hasDiff       bool
	)
	err = scan.First(ctx, db, `SELECT ifnull(page, 0), ifnull(version, 0), title, reread, has_diff FROM _change_versions WHERE id = ?`,
		[]any{id}, &page, &version, &details.Title, &details.Reread, &hasDiff)
	if errors.Is(err, sql.ErrNoRows) {
		return details, nil // it has been pruned since it was read, or is about a variant
	}
	if err != nil || !hasDiff {
		return details, err
	}
	result, err := CompareVersions(ctx, db, page, version-1, version)
	if result != nil {
		details.Diff, details.Summary = result.String(), result.Summary()
	}
	return details, err
}
