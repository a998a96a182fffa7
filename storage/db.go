package storage

import (
	"context"
	"database/sql"
	"iter"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// DB is an open crawl. It is safe for concurrent use, also while another
// process crawls.
type DB struct {
	path    string
	readers *sql.DB
}

// Open opens the crawl in an existing file, first upgrading one that an older
// release wrote. If the file is missing, the error matches [io/fs.ErrNotExist].
// A newer or foreign database is refused and left as it is.
func Open(ctx context.Context, path string) (*DB, error) {
	if err := sqlite.Prepare(ctx, path); err != nil {
		return nil, err
	}
	readers, err := sqlite.OpenPool(path)
	if err != nil {
		return nil, err
	}
	const idleReaders = 4
	readers.SetMaxIdleConns(idleReaders)
	return &DB{path: path, readers: readers}, nil
}

// Close releases the file.
func (db *DB) Close() error { return db.readers.Close() }

// Running reports whether a crawl, or another job that writes, holds the file.
func (db *DB) Running() bool { return sqlite.Locked(db.path) }

// UserSQL runs one statement that a person wrote, and gives read its result, as
// of one moment. The statement can only read, and only this crawl. A row holds
// nil, int64, float64, string and []byte values, and is valid until the next.
// After the first row, a cancelled ctx is noticed only between rows.
func (db *DB) UserSQL(ctx context.Context, statement string, read func(columns []string, rows iter.Seq2[[]any, error]) error) error {
	return sqlite.UserSQL(ctx, db.path, statement, read)
}
