package sqlite

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"
)

// schema has a folder of scripts for each format, which take a file there from
// the format before, and a folder of views. Scripts run in the order of their names.
//
//go:embed schema
var schema embed.FS

// metaViews is a hash of the script that made the file's views. Views are made
// afresh whenever that script differs, so a new view needs no new format.
const metaViews Meta[uint64] = "views"

// migrate brings the tables and the views up to date, in the open transaction.
func migrate(c *Conn) {
	version := int(c.Int(`PRAGMA user_version`))
	if version == FormatVersion && viewsAreCurrent(c) {
		return
	}
	views := readScripts(c, "views")
	dropViews(c, views)
	for next := version + 1; next <= FormatVersion; next++ {
		c.Script(readScripts(c, fmt.Sprintf("%04d", next)))
	}
	c.Script(views)
	metaViews.Store(c, xxh3.HashString(views))
	c.Script(fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = %d`, applicationID, FormatVersion))
	if c.err != nil && strings.Contains(c.err.Error(), " already ") { // SQLite has no code for a name that is taken
		c.err = fmt.Errorf("%w; this release needs that name, so rename what you added under it", c.err)
	}
}

func viewsAreCurrent(c *Conn) bool {
	return metaViews.Load(c) == xxh3.HashString(readScripts(c, "views"))
}

// dropViews drops the private views and those that a script defines. Any that a user has added stay.
func dropViews(c *Conn, script string) {
	defined := map[string]bool{}
	for _, match := range regexp.MustCompile(`CREATE VIEW (\w+)`).FindAllStringSubmatch(script, -1) {
		defined[match[1]] = true
	}
	var drops strings.Builder
	for _, name := range Column[string](c, `SELECT name FROM sqlite_schema WHERE type = 'view'`) {
		if defined[name] || strings.HasPrefix(name, "_") {
			fmt.Fprintf(&drops, "DROP VIEW %q;", name)
		}
	}
	c.Script(drops.String())
}

// readScripts returns the scripts in a folder of the schema as one.
func readScripts(c *Conn, folder string) string {
	names, err := fs.Glob(schema, "schema/"+folder+"/*.sql")
	c.Fail(err)
	var all strings.Builder
	for _, name := range names {
		script, err := schema.ReadFile(name)
		c.Fail(err)
		all.Write(script)
	}
	return all.String()
}
