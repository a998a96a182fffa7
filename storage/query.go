package storage

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
)

// Row is the current row of a query. It is valid for one iteration of the loop that got it.
type Row struct{ rows *sql.Rows }

// Scan copies the row's columns into variables, by the rules of [sql.Rows.Scan].
func (r Row) Scan(dest ...any) error { return r.rows.Scan(dest...) }

// Query runs a read-only query and yields its rows, all as of one moment. An
// error ends the sequence.
func (db *DB) Query(ctx context.Context, query string, args ...any) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		rows, err := db.readers.QueryContext(ctx, query, args...)
		if err != nil {
			yield(Row{}, fmt.Errorf("query %s: %w", db.path, err))
			return
		}
		defer rows.Close()
		for rows.Next() {
			if !yield(Row{rows}, nil) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(Row{}, fmt.Errorf("query %s: %w", db.path, err))
		}
	}
}
