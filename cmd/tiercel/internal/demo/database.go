package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// removeEarlierDemo removes the database of an earlier demo, and refuses any other.
func removeEarlierDemo(ctx context.Context, path string) error {
	db, err := storage.Open(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(checkDisposable(ctx, db, path), db.Close()); err != nil {
		return err
	}
	// The write-ahead log goes first: if it were left, SQLite would apply it to the new file.
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("replace the last demo: %w", err)
		}
	}
	return nil
}

// checkDisposable looks at every page, as someone may have crawled a site of
// their own into the file that a demo began.
func checkDisposable(ctx context.Context, db *storage.DB, path string) error {
	var pages, ours int
	err := scan.First(ctx, db, `SELECT count(*), count(*) FILTER (WHERE host IN (?, ?, ?, ?)) FROM pages`,
		[]any{host, villageHost, schoolHost, copierHost}, &pages, &ours)
	switch {
	case err != nil:
		return err
	case ours == 0 || ours < pages:
		return fmt.Errorf("%s holds a crawl that is not the demo's, and is left as it is; name another file with --db", path)
	case db.Running():
		return fmt.Errorf("another demo or crawl holds %s; let it end, or name another file with --db", path)
	}
	return nil
}
