package storage

import (
	"context"
	"fmt"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/search"
)

type (
	// Match is a page that a search found.
	Match = search.Match
	// SearchRequest is a search with all that can be said about it.
	SearchRequest = search.Request
	// SearchResults is the matches of a search, and how many there are.
	SearchResults = search.Results
)

// Search returns up to limit pages that match a query in their title, their text or
// the anchors of links to them, skipping the best offset. Those that have all its
// words come first. Any text is a query, and so is a question: a word matches its other
// forms, case and accents do not matter, double quotes make a phrase that must be
// there as written, and a final * lets a word go on.
//
// The results cover all that was stored before the call. For that, Search keeps
// an index in the file: the first call builds it, and later ones add what has
// changed. A cancelled call keeps the work that it has done. Where the file
// cannot be written, the index is kept in memory until Close.
func (db *DB) Search(ctx context.Context, query string, limit, offset int) ([]Match, error) {
	results, err := db.RunSearch(ctx, SearchRequest{Query: query, Limit: limit, Offset: offset})
	return results.Matches, err
}

// RunSearch is like [DB.Search], with more to ask for and more in the answer.
func (db *DB) RunSearch(ctx context.Context, request SearchRequest) (results SearchResults, err error) {
	if request.Limit < 0 || request.Offset < 0 {
		return results, fmt.Errorf("search: the limit (%d) and the offset (%d) must not be negative", request.Limit, request.Offset)
	}
	if search.HasWords(request.Query) {
		err = db.withIndex(ctx, func(conn *sqlite.Conn) { results = search.Run(conn, request) })
	}
	return results, err
}

// IndexProgress says how far a search that is under way has got with the index:
// the step that it is at, in words, and how many of that step's pages are done.
// The step is empty if no search of this DB is working on the index.
func (db *DB) IndexProgress() (step string, done, total int) {
	p := db.indexProgress.Load()
	if p != nil {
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
