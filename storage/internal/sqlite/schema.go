package sqlite

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/zeebo/xxh3"
)

// Schema is the SQL that gives a crawl's file its shape. Files holds:
//
//	schema.sql             the tables of a new file
//	migrations/N/*.sql     what takes a file from the format before N to that one
//	views/*.sql            the public views, and the private ones that those read
//	views/temporary/*.sql  the views that only Go code reads, which each connection makes for itself
//
// The scripts of a folder run in the order of their names.
type Schema struct {
	Files fs.FS
	// Steps holds, by format, what SQL cannot do of a migration. They run after its scripts.
	Steps map[int][]func(*Conn)
}

const (
	viewScripts          = "views/*.sql"
	temporaryViewScripts = "views/temporary/*.sql"
)

// metaViews is a hash of the script that made the file's views. Views are made
// afresh whenever that script differs, so a new view needs no new format.
const metaViews Meta[uint64] = "views"

// migrate brings the tables and the views up to date, in the open transaction.
func (s Schema) migrate(c *Conn) {
	version := int(c.Int(`PRAGMA user_version`))
	if version == FormatVersion && s.viewsAreCurrent(c) {
		return
	}
	views := s.read(c, viewScripts)
	dropViews(c, views)
	if version == 0 {
		c.Script(s.read(c, "schema.sql"))
	} else {
		for next := version + 1; next <= FormatVersion; next++ {
			s.upgradeTo(c, next)
		}
	}
	c.Script(views)
	storeMeanings(c, DescribeViews(views))
	metaViews.Store(c, xxh3.HashString(views))
	c.Script(fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = %d`, applicationID, FormatVersion))
	if c.err != nil && strings.Contains(c.err.Error(), " already ") { // SQLite has no code for a name that is taken
		c.err = fmt.Errorf("%w; this release needs that name, so rename what you added under it", c.err)
	}
}

// upgradeTo takes the tables to a format from the one before. A user's own views are invalid until those
// that they read have been made again, and ALTER TABLE passes over invalid ones only with writable_schema.
func (s Schema) upgradeTo(c *Conn, format int) {
	names, err := fs.Glob(s.Files, fmt.Sprintf("migrations/%d/*.sql", format))
	c.Fail(err)
	for _, name := range names {
		c.Script(`PRAGMA writable_schema = ON;` + s.read(c, name) + `PRAGMA writable_schema = RESET`)
	}
	for _, step := range s.Steps[format] {
		step(c)
	}
}

func (s Schema) viewsAreCurrent(c *Conn) bool {
	return metaViews.Load(c) == xxh3.HashString(s.read(c, viewScripts))
}

// dropViews drops the private views and those that a script defines. Any that a user has added stay.
func dropViews(c *Conn, script string) {
	defined := map[string]bool{}
	for _, view := range DescribeViews(script) {
		defined[view.Name] = true
	}
	var drops strings.Builder
	for _, name := range Column[string](c, `SELECT name FROM sqlite_schema WHERE type = 'view'`) {
		if defined[name] || strings.HasPrefix(name, "_") {
			fmt.Fprintf(&drops, "DROP VIEW %q;", name)
		}
	}
	c.Script(drops.String())
}

// read returns the scripts whose names match a pattern as one.
func (s Schema) read(c *Conn, pattern string) string {
	names, err := fs.Glob(s.Files, pattern)
	c.Fail(err)
	var all strings.Builder
	for _, name := range names {
		script, err := fs.ReadFile(s.Files, name)
		c.Fail(err)
		all.Write(script)
	}
	return all.String()
}
