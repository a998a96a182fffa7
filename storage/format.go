package storage

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"

	sqlite3 "modernc.org/sqlite/lib"
)

const (
	applicationID = 0x54696572 // "Tier"

	// formatVersion is the number of the last migration in schema/, and is
	// stored as user_version. A change to a view alone needs a migration too.
	formatVersion = 1

	pageSize        = 8 << 10
	checkpointBytes = 64 << 20
)

//go:embed schema
var schema embed.FS

// formatOf returns the format version of a file without changing it: 0 for a
// file that holds nothing yet, and an error for one that this release must not touch.
func formatOf(ctx context.Context, path string) (int, error) {
	if blank, err := isBlank(path); blank || err != nil {
		return 0, err
	}
	pool, err := connect(path, "ro")
	if err != nil {
		return 0, err
	}
	defer pool.Close()

	var application, version, objects int
	err = pool.QueryRowContext(ctx, `
		SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &objects)
	switch {
	case sqliteCode(err) == sqlite3.SQLITE_NOTADB:
		return 0, fmt.Errorf("%s is not a database; name another file with --db", path)
	case sqliteCode(err) == sqlite3.SQLITE_READONLY_ROLLBACK && !isLargerThanOnePage(path):
		return 0, nil // killed while it was being made
	case err != nil:
		return 0, explain(path, err)
	case application == 0 && version == 0 && objects == 0:
		return 0, nil
	case application != applicationID:
		return 0, fmt.Errorf("%s is the database of another program; name another file with --db", path)
	case version > formatVersion:
		return 0, fmt.Errorf("%s has format %d, and this Tiercel reads up to %d; install a newer release",
			path, version, formatVersion)
	}
	return version, nil
}

// upgrade creates or migrates a crawl under its lock.
func upgrade(ctx context.Context, path string) error {
	s, lock, err := openExclusive(ctx, path)
	if err != nil {
		return err
	}
	return errors.Join(s.close(), lock.release())
}

// openExclusive locks a crawl, brings it to the current format, and returns a
// session that may write it.
func openExclusive(ctx context.Context, path string) (*session, *fileLock, error) {
	if _, err := formatOf(ctx, path); err != nil {
		return nil, nil, err
	}
	lock, err := acquire(path)
	if err != nil {
		return nil, nil, err
	}
	s, err := openWriting(ctx, path)
	if err != nil {
		return nil, nil, errors.Join(err, lock.release())
	}
	if err := s.transact(func() { migrate(s) }); err != nil {
		return nil, nil, errors.Join(err, s.close(), lock.release())
	}
	return s, lock, nil
}

// openWriting connects for writing. With a write-ahead log, synchronous=NORMAL
// loses no commit to a crash of the process, and only the last few to a power cut.
func openWriting(ctx context.Context, path string) (*session, error) {
	s, err := openSession(ctx, path, "rwc")
	if err != nil {
		return nil, err
	}
	// A script, because the driver would sort these, and page_size must come first.
	s.script(fmt.Sprintf(`
		PRAGMA page_size = %d;
		PRAGMA journal_mode = wal;
		PRAGMA synchronous = normal;
		PRAGMA temp_store = memory;
		PRAGMA wal_autocheckpoint = %d;
		PRAGMA journal_size_limit = %d`, pageSize, checkpointBytes/pageSize, 2*checkpointBytes))
	if s.err != nil {
		return nil, errors.Join(s.err, s.close())
	}
	return s, nil
}

// migrate applies the migrations that a database lacks, in the open transaction.
func migrate(s *session) {
	version := int(s.number(`PRAGMA user_version`))
	if version >= formatVersion {
		return
	}
	for next := version + 1; next <= formatVersion; next++ {
		runSchemaFiles(s, fmt.Sprintf("schema/%04d_*.sql", next))
	}
	runSchemaFiles(s, "schema/views*.sql")
	s.script(fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = %d`, applicationID, formatVersion))
}

func runSchemaFiles(s *session, pattern string) {
	names, err := fs.Glob(schema, pattern)
	s.fail(err)
	for _, name := range names {
		script, err := schema.ReadFile(name)
		s.fail(err)
		s.script(string(script))
	}
}

func isLargerThanOnePage(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() > pageSize
}
