package storage

import (
	"context"
	"fmt"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/search"
)

// Match is a document that a search found.
type Match struct {
	URL, Title string
	// Snippet is a line of plain text from the document. Marks holds the start
	// and end, in bytes, of each part of it that matched, in order and apart.
	Snippet string
	Marks   [][2]int
	// Copies is the number of other pages in the document's class.
	Copies int
	// Score is higher for a better match. It compares only within one search.
	Score float64
}

// Search returns up to limit documents that have all the words of a query in
// their title, their text or the anchors of links to them, skipping the best
// offset. Any text is a query: case and accents do not matter, double quotes
// make a phrase, and a final * lets a word go on.
//
// The results cover all that was stored before the call. For that, Search keeps
// an index in the file: the first call builds it, and later ones add what has
// changed. A cancelled call keeps the work that it has done. Where the file
// cannot be written, the index is kept in memory until Close.
func (db *DB) Search(ctx context.Context, query string, limit, offset int) ([]Match, error) {
	if limit < 0 || offset < 0 {
		return nil, fmt.Errorf("search: the limit (%d) and the offset (%d) must not be negative", limit, offset)
	}
	parsed := search.Parse(query)
	if parsed.IsEmpty() {
		return nil, nil
	}
	var matches []Match
	err := db.withIndex(ctx, func(conn *sqlite.Conn) {
		for _, match := range parsed.Run(conn, limit, offset) {
			matches = append(matches, Match(match))
		}
	})
	return matches, err
}

// CountMatches returns the number of documents that [DB.Search] finds for a query.
func (db *DB) CountMatches(ctx context.Context, query string) (count int, err error) {
	if parsed := search.Parse(query); !parsed.IsEmpty() {
		err = db.withIndex(ctx, func(conn *sqlite.Conn) { count = parsed.Count(conn) })
	}
	return count, err
}

// IndexProgress says how far a search that is under way has got with the index:
// the step that it is at, in words, and how many of that step's pages are done.
// The step is empty if no search of this DB is working on the index.
func (db *DB) IndexProgress() (step string, done, total int) {
	if p := db.indexProgress.Load(); p != nil {
		return p.Step, p.Done, p.Total
	}
	return "", 0, 0
}

// withIndex gives read a connection whose search index covers all that is stored.
func (db *DB) withIndex(ctx context.Context, read func(*sqlite.Conn)) error {
	conn, err := sqlite.Open(ctx, db.path)
	if err != nil {
		return err
	}
	defer conn.Close()
	report := func(p search.Progress) { db.indexProgress.Store(&p) }
	defer db.indexProgress.Store(nil)
	if !search.IsCurrent(conn) {
		err = search.Update(ctx, db.path, report)
	}
	switch {
	case sqlite.CannotWrite(err):
		db.indexInMemory.Store(true)
		return db.memoryIndex.Use(ctx, db.path, report, read)
	case err != nil:
		return err
	}
	read(conn)
	return conn.Err()
}
