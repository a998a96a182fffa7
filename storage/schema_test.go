package storage

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// unpackFixture returns a copy of a crawl of that format.
func unpackFixture(t *testing.T, format int) (path string) {
	t.Helper()
	packed, err := os.Open(fmt.Sprintf("testdata/format%d.db.gz", format))
	noError(t, err)
	defer packed.Close()
	unpacker, err := gzip.NewReader(packed)
	noError(t, err)
	file, err := io.ReadAll(unpacker)
	noError(t, err)
	path = filepath.Join(t.TempDir(), "crawl.db")
	noError(t, os.WriteFile(path, file, 0o600))
	return path
}

// openUpgraded creates or upgrades a file, and holds it until the test ends.
func openUpgraded(t *testing.T, path string) *sqlite.Conn {
	t.Helper()
	db, lock, err := sqlite.OpenExclusive(t.Context(), path, schema())
	noError(t, err)
	t.Cleanup(func() { noError(t, errors.Join(db.Err(), db.Close(), lock.Release())) })
	return db
}

func openNew(t *testing.T) *sqlite.Conn {
	t.Helper()
	return openUpgraded(t, filepath.Join(t.TempDir(), "crawl.db"))
}

// shapeOf spells out all of a file's schema but its comments and references, which have no effect.
func shapeOf(db *sqlite.Conn) []string {
	return sqlite.Column[string](db, `
		SELECT printf('table %s without_rowid=%d autoincrement=%d', t.name, l.wr, t.sql LIKE '%AUTOINCREMENT%')
		FROM sqlite_schema t JOIN pragma_table_list l ON l.name = t.name AND l.schema = 'main' WHERE t.type = 'table'
		UNION ALL
		SELECT printf('column %s.%s place=%d %s not_null=%d default=%s key=%d', t.name, c.name, c.cid, c.type, c."notnull", c.dflt_value, c.pk)
		FROM sqlite_schema t, pragma_table_xinfo(t.name) c WHERE t.type = 'table'
		UNION ALL
		SELECT printf('%s %s %s', type, name, ifnull(replace(sql, '"', ''), (SELECT group_concat(name) FROM pragma_index_info(s.name))))
		FROM sqlite_schema s WHERE type <> 'table'
		ORDER BY 1`)
}

// The fixture of the current format fails here if a table has changed without a new format.
func TestMigratedFilesEqualNewOnes(t *testing.T) {
	want := shapeOf(openNew(t))
	fixtures, err := filepath.Glob("testdata/format*.db.gz")
	noError(t, err)
	for format := 1; format <= max(len(fixtures), sqlite.FormatVersion-1); format++ {
		got := shapeOf(openUpgraded(t, unpackFixture(t, format)))
		for _, part := range want {
			if !slices.Contains(got, part) {
				t.Errorf("a file of format %d lacks %s", format, part)
			}
		}
		for _, part := range got {
			if !slices.Contains(want, part) {
				t.Errorf("schema.sql lacks %s, which a file of format %d has", part, format)
			}
		}
	}
}

func TestEveryMigrationIsCounted(t *testing.T) {
	folders, err := fs.Glob(schemaFiles, "migrations/*")
	noError(t, err)
	if len(folders) != sqlite.FormatVersion-1 {
		t.Errorf("FormatVersion is %d, but the migrations are %v", sqlite.FormatVersion, folders)
	}
}

func TestOnlyThePublicViewsHavePlainNames(t *testing.T) {
	plain := sqlite.Column[string](openNew(t), `
		SELECT name FROM sqlite_schema WHERE name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' AND name NOT IN (SELECT view_name FROM about)`)
	if len(plain) > 0 {
		t.Errorf("%v should start with _, or be views whose columns are described", plain)
	}
}

func TestPrivateViewsInTheFileServeOtherViews(t *testing.T) {
	unused := sqlite.Column[string](openNew(t), `
		SELECT name FROM sqlite_schema v WHERE type = 'view' AND name GLOB '_*'
		AND NOT EXISTS (SELECT 1 FROM sqlite_schema WHERE name <> v.name AND sql || ' ' GLOB '*[^a-z]' || v.name || '[^a-z_]*')`)
	if len(unused) > 0 {
		t.Errorf("%v belong in views/temporary", unused)
	}
}

func TestEveryViewCanBeRead(t *testing.T) {
	db := openNew(t)
	for _, view := range sqlite.Column[string](db, `SELECT name FROM pragma_table_list WHERE type = 'view'`) {
		db.Script(`SELECT * FROM ` + view)
		if db.Err() != nil {
			t.Fatalf("%s: %v", view, db.Err())
		}
	}
}

func TestViewsOfAnotherReleaseAreReplacedWhileACrawlRuns(t *testing.T) {
	db := openNew(t)
	const views = `SELECT name FROM sqlite_schema WHERE type = 'view' ORDER BY name`
	db.Script(`CREATE VIEW mine AS SELECT url FROM pages`)
	want := sqlite.Column[string](db, views)
	db.Script(`DROP VIEW anchors; CREATE VIEW _retired AS SELECT 1; UPDATE _meta SET value = 1 WHERE name = 'views'`)

	noError(t, sqlite.Prepare(t.Context(), db.Path(), schema()))
	if got := sqlite.Column[string](db, views); !slices.Equal(got, want) {
		t.Errorf("the views are %v, want %v", got, want)
	}
}

func TestAnUpgradeKeepsWhatAUserHasAdded(t *testing.T) {
	path := unpackFixture(t, 1)
	runSQL(t, path, `
		CREATE TABLE notes (url TEXT);
		INSERT INTO notes VALUES ('http://a.test/'), ('http://unknown.test/');
		CREATE VIEW unknown AS SELECT url FROM notes EXCEPT SELECT url FROM pages;
		CREATE VIEW broken AS SELECT * FROM dropped_long_ago`)
	got := sqlite.Column[string](openUpgraded(t, path), `SELECT url FROM unknown`)
	if strings.Join(got, " ") != "http://unknown.test/" {
		t.Errorf("the user's view has %v", got)
	}
}

func TestAnUpgradeThatNeedsTheNameOfAUsersTableSaysSo(t *testing.T) {
	for _, name := range []string{"seeds", "marks", "meta", "about", "_page"} {
		path := unpackFixture(t, 1)
		runSQL(t, path, `CREATE TABLE `+name+` (url TEXT)`)
		expect.Error(t, sqlite.Prepare(t.Context(), path, schema()), "rename what you added")

		runSQL(t, path, `DROP TABLE `+name)
		noError(t, sqlite.Prepare(t.Context(), path, schema()))
	}
}
