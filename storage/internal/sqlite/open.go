package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	modernc "modernc.org/sqlite"
)

const pageSize = 8 << 10

// Open returns a connection that can only read.
func Open(ctx context.Context, path string) (*Conn, error) {
	return connect(ctx, path, "rw", readingPragmas()...)
}

// OpenPool returns a pool of connections that can only read.
func OpenPool(path string) (*sql.DB, error) { return connectPool(path, "rw", readingPragmas()...) }

// readingPragmas stand in for mode=ro, with which the last connection could not
// remove the write-ahead log as it closes.
func readingPragmas() []string { return []string{"query_only(1)", "cache_size(-16000)"} }

// OpenWriting returns a connection that can write, without taking the crawl's
// lock. With a write-ahead log, synchronous=NORMAL loses no commit to a crash of
// the process, and only the last few to a power cut.
func OpenWriting(ctx context.Context, path string) (*Conn, error) {
	c, err := connect(ctx, path, "rwc")
	if err != nil {
		return nil, err
	}
	// A script, because the driver would sort these, and page_size must come first.
	c.Script(fmt.Sprintf(`
		PRAGMA page_size = %d;
		PRAGMA journal_mode = wal;
		PRAGMA synchronous = normal;
		PRAGMA temp_store = memory;
		PRAGMA wal_autocheckpoint = %d;
		PRAGMA journal_size_limit = %d`, pageSize, checkpointBytes/pageSize, 2*checkpointBytes))
	if c.err != nil {
		return nil, errors.Join(c.err, c.Close())
	}
	return c, nil
}

// OpenExclusive locks a crawl, creates or upgrades it as needed, and returns a
// connection that can write it.
func OpenExclusive(ctx context.Context, path string) (*Conn, *Lock, error) {
	if _, err := inspect(ctx, path); err != nil {
		return nil, nil, err
	}
	lock, err := acquire(path)
	if err != nil {
		return nil, nil, err
	}
	c, err := OpenWriting(ctx, path)
	if err != nil {
		return nil, nil, errors.Join(err, lock.Release())
	}
	if err := c.Transact(func() { migrate(c) }); err != nil {
		return nil, nil, errors.Join(err, c.Close(), lock.Release())
	}
	return c, lock, nil
}

// SetCacheSize lets the connection keep that many bytes of the file in memory.
func (c *Conn) SetCacheSize(bytes int64) {
	c.Script(fmt.Sprintf(`PRAGMA cache_size = %d`, bytes/pageSize))
}

// Copy writes a compact copy of a database, as of one moment, into an empty or missing file.
func Copy(ctx context.Context, from, to string) error {
	pool, err := connectPool(from, "rw") // query_only would forbid VACUUM INTO
	if err != nil {
		return err
	}
	defer pool.Close()
	_, err = pool.ExecContext(ctx, `VACUUM INTO ?`, to)
	return err
}

func connect(ctx context.Context, path, mode string, pragmas ...string) (*Conn, error) {
	name, err := dataSource(path, mode, pragmas...)
	if err != nil {
		return nil, err
	}
	connector, err := modernc.NewConnector(name)
	if err != nil {
		return nil, Explain(path, err)
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, Explain(path, err)
	}
	return &Conn{path: path, driver: conn.(driverConn), statements: map[string]*statement{}}, nil
}

func connectPool(path, mode string, pragmas ...string) (*sql.DB, error) {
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
