package storage

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// DB is an open crawl. It is safe for concurrent use, also while another
// process crawls.
type DB struct {
	path    string
	readers *sql.DB
}

// Open opens the crawl in an existing file, first upgrading one that an older
// release wrote. If the file is missing, the error matches [fs.ErrNotExist].
// A newer or foreign database is refused and left as it is.
func Open(ctx context.Context, path string) (*DB, error) {
	version, err := formatOf(ctx, path)
	if err != nil {
		return nil, err
	}
	if version == 0 {
		return nil, noCrawlError(path)
	}
	if version < formatVersion {
		if err := upgrade(ctx, path); err != nil {
			return nil, err
		}
	}
	// Not mode=ro: such a connection cannot remove the write-ahead log as it closes.
	readers, err := connect(path, "rw", "query_only(1)", "cache_size(-16000)")
	if err != nil {
		return nil, err
	}
	const idleReaders = 4
	readers.SetMaxIdleConns(idleReaders)
	return &DB{path: path, readers: readers}, nil
}

// Close releases the file.
func (db *DB) Close() error { return db.readers.Close() }

type noCrawlError string

func (e noCrawlError) Error() string { return "there is no crawl in " + string(e) }
func (noCrawlError) Unwrap() error   { return fs.ErrNotExist }

// connect returns a pool of connections, each with the given pragmas.
func connect(path, mode string, pragmas ...string) (*sql.DB, error) {
	name, err := dataSource(path, mode, pragmas...)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", name)
}

func dataSource(path, mode string, pragmas ...string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", fmt.Errorf("open %s: %w", path, err)
	}
	query := url.Values{"mode": {mode}, "_pragma": append([]string{"busy_timeout(60000)"}, pragmas...)}
	name := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: query.Encode(),
	}
	return name.String(), nil
}

// explain adds the file's name to an error, and advice where the machine is the cause.
func explain(path string, err error) error {
	switch code := sqliteCode(err); {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case code&0xff == sqlite3.SQLITE_FULL, code == sqlite3.SQLITE_IOERR_WRITE,
		code == sqlite3.SQLITE_IOERR_SHMSIZE, code == sqlite3.SQLITE_IOERR_FSYNC:
		return fmt.Errorf("cannot write %s: the disk is full or a size limit was reached; "+
			"all that was stored is safe, so make room and run the command again (%w)", path, err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// sqliteCode returns the extended result code in err, or 0.
func sqliteCode(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code()
	}
	return 0
}

// isBlank reports whether path is missing or empty.
func isBlank(path string) (bool, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return true, nil
	case err != nil:
		return false, err
	case info.IsDir():
		return false, fmt.Errorf("%s is a folder, not a database file", path)
	}
	return info.Size() == 0, nil
}
