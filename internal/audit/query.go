package audit

import (
	"context"
	"iter"

	"github.com/tiercel-crawler/tiercel/storage"
)

// rows yields a value for each row of a query, scanned into the addresses that
// fields gives. An error ends the sequence.
func rows[T any](ctx context.Context, db *storage.DB, fields func(*T) []any, query string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var value T
		dest := fields(&value)
		for row, err := range db.Query(ctx, query, args...) {
			if err == nil {
				err = row.Scan(dest...)
			}
			if !yield(value, err) || err != nil {
				return
			}
		}
	}
}

// oneColumn is the fields of a row that is one value.
func oneColumn[T any](value *T) []any { return []any{value} }

// get scans the first row of a query, if it has one.
func get(ctx context.Context, db *storage.DB, query string, args []any, dest ...any) error {
	for row, err := range db.Query(ctx, query, args...) {
		if err != nil {
			return err
		}
		return row.Scan(dest...)
	}
	return nil
}
