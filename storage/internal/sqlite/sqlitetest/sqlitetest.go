// Package sqlitetest gives the parts of the storage a real, empty crawl for their tests.
package sqlitetest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Open returns a connection that can write a new crawl. If a statement fails, so does the test.
func Open(tb testing.TB) *sqlite.Conn {
	tb.Helper()
	db, lock, err := sqlite.OpenExclusive(tb.Context(), filepath.Join(tb.TempDir(), "crawl.db"), findSchema(tb))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := errors.Join(db.Err(), db.Close(), lock.Release()); err != nil {
			tb.Error(err)
		}
	})
	return db
}

// findSchema looks above the test's folder, since the parts cannot import the package that embeds the schema.
func findSchema(tb testing.TB) sqlite.Schema {
	tb.Helper()
	for _, dir := range []string{"..", "../..", "../../.."} {
		if _, err := os.Stat(filepath.Join(dir, "schema.sql")); err == nil {
			return sqlite.Schema{Files: os.DirFS(dir)}
		}
	}
	tb.Fatal("there is no schema.sql above the test's folder")
	return sqlite.Schema{}
}
