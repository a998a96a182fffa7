package sqlite

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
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
