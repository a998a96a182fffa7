package search

import (
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// batchBytes is the amount of text at which a batch ends early.
const batchBytes = 256 << 10

// entry is what a page is found by.
type entry struct{ title, anchors, text string }

func (e entry) words() *entry {
	return &entry{indexed(e.title), indexedLines(e.anchors), indexed(e.text)}
}

// revision is what must be written to bring a page's entry up to date.
type revision struct {
	page                   int64
	wasIndexed, isDocument bool
	title, anchors         string
	textID                 int64
	forget, add            *entry // words, or nil
}

// refreshEntries writes the entries of some pages while another connection reads
// the next. That one sees the same crawl, since this one holds the write lock.
func (x *indexer) refreshEntries(pages []int64) (taken int) {
	revisions := make(chan revision, len(pages))
	if x.reader == nil {
		readRevisions(x.db, pages, revisions)
		close(revisions)
	} else {
		go func() {
			defer close(revisions)
			x.reader.Exec(`BEGIN`)
			readRevisions(x.reader, pages, revisions)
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

func readRevisions(db *sqlite.Conn, pages []int64, revisions chan<- revision) {
	size := 0
	for _, page := range pages {
		var was, is entry
		r := revision{page: page}
		r.wasIndexed = db.Get(`
			SELECT title, anchors, ifnull(t.text, lost_text) FROM _search_entry e LEFT JOIN _text t ON t.id = e.text
			WHERE page = ?`, sqlite.Args{page}, &was.title, &was.anchors, &was.text)
		r.isDocument = db.Get(`SELECT d.title, t.id, t.text FROM _document d JOIN _text t ON t.id = d.text WHERE d.page = ?`,
			sqlite.Args{page}, &is.title, &r.textID, &is.text)
		if r.isDocument {
			is.anchors = readAnchors(db, page)
		}
		r.title, r.anchors = is.title, is.anchors
		if r.wasIndexed && was != is {
			r.forget = was.words()
		}
		if r.isDocument && was != is {
			r.add = is.words()
		}
		revisions <- r
		if size += len(was.text) + len(is.text); size >= batchBytes {
			return
		}
	}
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
	if e := r.forget; e != nil {
		db.Exec(`INSERT OR FAIL INTO _search_words (_search_words, rowid, title, anchors, text) VALUES ('delete', ?, ?, ?, ?)`,
			r.page, e.title, e.anchors, e.text)
	}
	if e := r.add; e != nil {
		db.Exec(`INSERT OR FAIL INTO _search_words (rowid, title, anchors, text) VALUES (?, ?, ?, ?)`, r.page, e.title, e.anchors, e.text)
	}
	if r.wasIndexed {
		db.Exec(`DELETE FROM _search_entry WHERE page = ?`, r.page)
	}
	if r.isDocument {
		db.Exec(`INSERT OR FAIL INTO _search_entry VALUES (?, ?, ?, ?, NULL)`, r.page, r.title, r.anchors, r.textID)
	}
}
