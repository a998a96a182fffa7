package changelog

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/document/diff"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// CompareVersions returns what separates two versions of the page with an id.
// It returns nil if either is not stored.
func CompareVersions(ctx context.Context, db *storage.DB, page, from, to int64) (*diff.Result, error) {
	versions, marksAreKnown := map[int64]diff.Version{}, true
	for row, err := range db.Query(ctx, `
		SELECT number, title, content, text_size, text_only FROM _versions WHERE page = ? AND number IN (?, ?)`, page, from, to) {
		if err != nil {
			return nil, err
		}
		var (
			number, textSize int64
			title            string
			content          []byte
			textOnly         bool
		)
		if err := row.Scan(&number, &title, &content, &textSize, &textOnly); err != nil {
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

// Details tell of the version that an entry is about, however the document has changed since.
type Details struct {
	Title string
	// Diff is what a change altered, as `tiercel diff` prints it. Summary is the
	// same in one line, without equal paragraphs. Both are empty for other entries.
	Diff, Summary string
	// Reread says that the site did not change: other selectors or another release read the page differently.
	Reread bool
}

// Describe returns as much of an entry's details as the stored versions still show.
func Describe(ctx context.Context, db *storage.DB, entry Entry) (details Details, err error) {
	var page, version int64
	err = scan.First(ctx, db, `SELECT page, ifnull(version, 0), title, reread FROM _change_versions WHERE id = ?`,
		[]any{entry.ID}, &page, &version, &details.Title, &details.Reread)
	if errors.Is(err, sql.ErrNoRows) {
		return details, nil // the entry has been pruned since it was read
	}
	if err != nil || entry.Kind != Changed {
		return details, err
	}
	result, err := CompareVersions(ctx, db, page, version-1, version)
	if result == nil {
		return details, err
	}
	var altered []string
	for _, line := range result.Lines() {
		switch line.Sign {
		case "~ ":
			altered = append(altered, line.Text)
		case "- ":
			altered = append(altered, "[-"+line.Text+"-]")
		case "+ ":
			altered = append(altered, "{+"+line.Text+"+}")
		}
	}
	details.Diff, details.Summary = result.String(), strings.Join(altered, " ")
	return details, nil
}
