package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// fileLock lets one process at a time write a crawl. It is on a file beside the
// database, as SQLite's own locks would not survive sharing that one. The
// system releases it when the process dies.
type fileLock struct{ file *flock.Flock }

// glance is longer than [DB.Running] holds the lock.
const glance = 100 * time.Millisecond

func lockPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path + ".lock"
}

// Running reports whether a crawl, or another job that writes, holds the file.
func (db *DB) Running() bool {
	file := flock.New(lockPath(db.path), flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	free, err := file.TryRLock()
	return !free && err == nil
}

func acquire(path string) (*fileLock, error) {
	for {
		file := flock.New(lockPath(path))
		locked, err := file.TryLock()
		if !locked && err == nil {
			time.Sleep(glance)
			locked, err = file.TryLock()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("cannot create %s: its folder does not exist", path)
		case err != nil:
			return nil, fmt.Errorf("lock %s: %w", path, err)
		case !locked:
			return nil, fmt.Errorf("another crawl holds %s; stop it first, or give it more seeds with `tiercel add`", path)
		}
		// The last holder may have removed the file after we opened it.
		held, heldErr := file.Stat()
		named, namedErr := os.Stat(file.Path())
		if heldErr != nil || namedErr == nil && os.SameFile(held, named) {
			return &fileLock{file}, nil //nolint:nilerr // where a lock cannot be examined, holding it must do
		}
		if err := file.Unlock(); err != nil {
			return nil, fmt.Errorf("lock %s: %w", path, err)
		}
	}
}

func (l *fileLock) release() error {
	_ = os.Remove(l.file.Path()) // Windows refuses while it is open; a leftover is harmless
	return l.file.Unlock()
}
