package e2e

import (
	"database/sql"
	"encoding/json"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// openSQLite opens a file as another program would.
func (f *folder) openSQLite(name string) *sql.DB {
	f.t.Helper()
	db, err := sql.Open("sqlite", f.path(name))
	expect.NoError(f.t, err)
	f.t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestMissingDatabaseIsNotCreated(t *testing.T) {
	f := newFolder(t)
	f.staysAsItIs()
	for _, args := range [][]string{{"status"}, {"dupes"}, {"search", "hawk"}, {"check"}, {"rank"}, {"rebuild"}, {"simulate"}} {
		f.tiercel(args...).exits(1, "no crawl in "+database, "tiercel crawl URL")
	}
	f.tiercel("crawl", newTree(t, 1).URL("/0"), "--db", "absent/crawl.db").exits(1, "folder does not exist")
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	f, site := newFolder(t), newTree(t, 1)
	edit := func(name, statement string) {
		db := f.openSQLite(name)
		_, err := db.ExecContext(t.Context(), statement)
		expect.NoError(t, err)
		expect.NoError(t, db.Close())
	}
	f.write("notes.txt", "These are my notes, and not a database of any kind.\n")
	edit("foreign.db", `CREATE TABLE recipe (name)`)
	edit("foreign-wal.db", `PRAGMA journal_mode = wal; CREATE TABLE recipe (name)`)
	f.tiercel("crawl", site.URL("/0"), noDelay, "--db", "newer.db").exits(0)
	edit("newer.db", `PRAGMA user_version = 999`)

	before := f.files()
	for name, reason := range map[string]string{
		"notes.txt": "not a database", "foreign.db": "another program", "foreign-wal.db": "another program", "newer.db": "newer release",
	} {
		for _, args := range [][]string{{"crawl", site.URL("/0")}, {"add", site.URL("/0")}, {"rebuild"}, {"check"}, {"demo"}} {
			f.tiercel(append(args, "--db", name)...).exits(1, name, reason)
		}
		if f.files()[name] != before[name] {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestOneWriterAtATime(t *testing.T) {
	f, site := newFolder(t), newTree(t, 3)
	stalled := stall(site, "/2")
	f.tiercel("crawl", site.URL("/0"), noDelay).await("a request in flight", stalled)

	for _, command := range []string{"crawl", "rank", "rebuild"} {
		f.tiercel(command).exits(1, "another crawl holds "+database)
	}
	f.tiercel("check").exits(0)
}

func TestASlowSearchShowsItsProgressOnStandardError(t *testing.T) {
	f, site := newFolder(t), newTree(t, 1)
	f.tiercel("crawl", site.URL("/0"), noDelay).exits(0)
	f.tiercel("search", "heron").exits(0, "No pages match")
	site.Set("/0", testweb.Page{Text: "A heron. " + testweb.Prose("heron", 300)})
	f.tiercel("crawl", "--refresh", noDelay).exits(0)
	writing, err := f.openSQLite(database+"?_txlock=immediate").BeginTx(t.Context(), nil)
	expect.NoError(t, err)

	search := f.tiercel("search", "--json", "heron")
	search.awaitLog(", 0 of 1 page")
	expect.NoError(t, writing.Rollback())
	if out := search.exits(0).stdout.String(); !json.Valid([]byte(out)) {
		t.Errorf("standard output is not one result: %s", search)
	}
}
