package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/text/language"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// batchBytes is the amount of text at which a batch ends early.
const batchBytes = 256 << 10

// entry is what a page is found by.
type entry struct{ title, anchors, text, language string }

// revision is what must be written to bring a page's entry up to date.
type revision struct {
	page                int64
	was, is             entry
	wasIndexed, belongs bool
	textID              int64   // 0 for a variant
	forget, add         *tokens // or nil
}

// refreshEntries writes the entries of some pages while another connection reads
// the next. That one sees the same crawl, since this one holds the write lock.
func (x *indexer) refreshEntries(pages []int64) (taken int) {
	revisions := make(chan revision, len(pages))
	if x.reader == nil {
		x.readRevisions(x.db, pages, revisions)
		close(revisions)
	} else {
		go func() {
			defer close(revisions)
			x.reader.Exec(`BEGIN`)
			x.readRevisions(x.reader, pages, revisions)
			x.reader.Exec(`COMMIT`)
		}()
		defer func() { x.db.Fail(x.reader.Err()) }()
	}
	for r := range revisions {
		r.write(x.db)
		taken++
	}
	x.db.Exec(`DELETE FROM _search_stale WHERE page BETWEEN ? AND ?`, pages[0], pages[taken-1])
	return taken
}

func (x *indexer) readRevisions(db *sqlite.Conn, pages []int64, revisions chan<- revision) {
	size := 0
	for _, page := range pages {
		r := revision{page: page}
		r.wasIndexed = db.Get(`
			SELECT title, anchors, ifnull(t.text, own_text), language FROM _search_entry e LEFT JOIN _text t ON t.id = e.text
			WHERE page = ?`, sqlite.Args{page}, &r.was.title, &r.was.anchors, &r.was.text, &r.was.language)
		r.is, r.textID, r.belongs = x.readEntry(db, page)
		if r.wasIndexed && r.was != r.is {
			r.forget = x.vocabulary.tokensOf(r.was)
		}
		if r.belongs && r.was != r.is {
			r.add = x.vocabulary.tokensOf(r.is)
		}
		revisions <- r
		size += len(r.was.text) + len(r.is.text)
		if size >= batchBytes {
			return
		}
	}
}

// readEntry returns what a page should be found by, or false if it should not be.
func (x *indexer) readEntry(db *sqlite.Conn, page int64) (e entry, textID int64, belongs bool) {
	switch {
	case db.Get(`SELECT d.title, t.id, t.text FROM _document d JOIN _text t ON t.id = d.text WHERE d.page = ?`,
		sqlite.Args{page}, &e.title, &textID, &e.text):
		e.anchors = readAnchors(db, page)
	case db.Get(`SELECT text FROM _variant WHERE page = ?`, sqlite.Args{page}, &e.text):
		// It is found by its own words alone. Its title and its anchors would find it beside its canonical.
	default:
		return e, 0, false
	}
	var declared string
	db.Get(`SELECT lang FROM _facts WHERE page = ?`, sqlite.Args{page}, &declared)
	e.language = cmp.Or(x.stopWords.Guess(e.text, language.Code(declared)), language.English)
	return e, textID, true
}

// readAnchors returns a line for each text with which a canonical is linked to.
// Sorting in SQL would cost a temporary table for every page.
func readAnchors(db *sqlite.Conn, page int64) string {
	lines := sqlite.Column[string](db, `
		SELECT anchor.value FROM _credit credit JOIN _search_label label USING (target) JOIN json_each(label.anchors) anchor
		WHERE credit.page = ? AND anchor.value <> ''`, page)
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

// write uses no statement that SQLite may have to undo halfway, such as a REPLACE.
// Before one of those FTS5 writes out the words that it has gathered, which would
// make a segment of every page, to be merged again and again.
func (r revision) write(db *sqlite.Conn) {
	if r.forget != nil {
		db.Exec(`INSERT OR FAIL INTO _search_words (_search_words, rowid, title, anchors, text) VALUES ('delete', ?, ?, ?, ?)`,
			r.page, r.forget.title, r.forget.anchors, r.forget.text)
		db.Exec(`INSERT OR FAIL INTO _search_stems (_search_stems, rowid, stems) VALUES ('delete', ?, ?)`, r.page, r.forget.stems)
		db.Exec(`DELETE FROM _search_entry WHERE page = ?`, r.page)
		countPages(db, r.was.language, -1, -r.forget.length)
	}
	if r.add != nil {
		db.Exec(`INSERT OR FAIL INTO _search_words (rowid, title, anchors, text) VALUES (?, ?, ?, ?)`, r.page, r.add.title, r.add.anchors, r.add.text)
		db.Exec(`INSERT OR FAIL INTO _search_stems (rowid, stems) VALUES (?, ?)`, r.page, r.add.stems)
		db.Exec(`INSERT OR FAIL INTO _search_entry VALUES (?, ?, ?, ?, ?, nullif(?, 0), ?)`,
			r.page, r.add.length, r.is.language, r.is.title, r.is.anchors, r.textID, r.ownText())
		countPages(db, r.is.language, 1, r.add.length)
	}
	if r.belongs && r.add == nil { // The same text may have come back under another id.
		db.Exec(`UPDATE OR FAIL _search_entry SET text = nullif(?, 0), own_text = ? WHERE page = ?`, r.textID, r.ownText(), r.page)
	}
}

// ownText returns the entry's text if the crawl does not hold that for it, and else NULL.
func (r revision) ownText() any {
	if r.textID != 0 {
		return nil
	}
	return r.is.text
}

func countPages(db *sqlite.Conn, code string, pages, length int) {
	if db.Exec(`UPDATE OR FAIL _search_language SET pages = pages + ?, length = length + ? WHERE language = ?`, pages, length, code) == 0 {
		db.Exec(`INSERT OR FAIL INTO _search_language VALUES (?, ?, ?)`, code, pages, length)
	}
}
