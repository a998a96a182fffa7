package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryMigrationIsCounted(t *testing.T) {
	if names, err := fs.Glob(schema, "schema/[0-9]*"); err != nil || len(names) != FormatVersion {
		t.Errorf("FormatVersion is %d, but the migrations are %v (%v)", FormatVersion, names, err)
	}
}

func TestViewsOfAnotherReleaseAreReplacedWhileACrawlRuns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "crawl.db")
	c, lock, err := OpenExclusive(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	const views = `SELECT name FROM sqlite_schema WHERE type = 'view' ORDER BY name`
	c.Script(`CREATE VIEW mine AS SELECT url FROM pages`)
	want := Column[string](c, views)
	c.Script(`DROP VIEW anchors; CREATE VIEW _retired AS SELECT 1`)
	metaViews.Store(c, 1)

	err = Prepare(t.Context(), path)
	if got := Column[string](c, views); !slices.Equal(got, want) {
		t.Errorf("the views are %v, want %v", got, want)
	}
	if err := errors.Join(err, c.Err(), c.Close(), lock.Release()); err != nil {
		t.Fatal(err)
	}
}

// newFormat1 returns an empty crawl of the first format, to which a user has added something.
func newFormat1(t *testing.T, addition string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "crawl.db")
	c, err := OpenWriting(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	c.Script(readScripts(c, "0001") + `CREATE VIEW pages AS SELECT url FROM page;` + addition)
	c.Script(fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = 1`, applicationID))
	if err := errors.Join(c.Err(), c.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnUpgradeKeepsWhatAUserHasAdded(t *testing.T) {
	c, lock, err := OpenExclusive(t.Context(), newFormat1(t, `
		CREATE TABLE notes (url TEXT);
		INSERT INTO notes VALUES ('http://a.test/');
		CREATE VIEW unknown AS SELECT url FROM notes EXCEPT SELECT url FROM pages;
		CREATE VIEW broken AS SELECT * FROM dropped_long_ago`))
	if err != nil {
		t.Fatal(err)
	}
	if got := Column[string](c, `SELECT url FROM unknown`); !slices.Equal(got, []string{"http://a.test/"}) {
		t.Errorf("the user's view has %v", got)
	}
	if err := errors.Join(c.Err(), c.Close(), lock.Release()); err != nil {
		t.Fatal(err)
	}
}

func TestAnUpgradeThatNeedsTheNameOfAUsersTableSaysSo(t *testing.T) {
	for _, name := range []string{"seeds", "marks", "meta"} {
		path := newFormat1(t, `CREATE TABLE `+name+` (url TEXT)`)
		if err := Prepare(t.Context(), path); err == nil || !strings.Contains(err.Error(), "rename what you added") {
			t.Errorf("a table %s gave %v", name, err)
		}
		if file, err := inspect(t.Context(), path); err != nil || file.version != 1 {
			t.Errorf("a table %s left the file at format %d (%v)", name, file.version, err)
		}
	}
}

func TestExpand(t *testing.T) {
	for sql, want := range map[string]string{
		`state IN ({state.queued}, {state.external})`: `state IN (0, 6)`,
		`{layer.name p.layer}`:                        `CASE p.layer WHEN 0 THEN 'base' WHEN 1 THEN 'daily' WHEN 2 THEN 'realtime' END`,
		`depth < {depth.unlinked}`:                    `depth < 1048576`,
		`{state.okay} '{title anchors}'`:              `{state.okay} '{title anchors}'`,
	} {
		if got := Expand(sql); got != want {
			t.Errorf("%s became %s, want %s", sql, got, want)
		}
	}
}
