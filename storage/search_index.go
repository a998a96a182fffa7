package storage

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// memoSearch holds the wordRules of the search index, if there is one.
const memoSearch memoName = "search"

// indexTurn is how long the indexer keeps a crawl from writing.
const indexTurn = 50 * time.Millisecond

// updateIndex makes the search index cover all that was stored before the call.
func (db *DB) updateIndex(ctx context.Context) error {
	if current, err := db.indexIsCurrent(ctx); current || err != nil {
		return explain(db.path, err)
	}
	s, err := openWriting(ctx, db.path)
	if err == nil {
		err = cmp.Or((&indexer{session: s, crawling: db.Running}).update(ctx), s.close())
	}
	if sqliteCode(err)&0xff == sqlite3.SQLITE_READONLY {
		return fmt.Errorf("search keeps its index in %s, which is read-only; "+
			"make it writable, or search a copy from `tiercel backup`", db.path)
	}
	return err
}

func (db *DB) indexIsCurrent(ctx context.Context) (current bool, err error) {
	err = db.readers.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM memo WHERE name = ? AND value ->> '$' = ?)`,
		memoSearch, wordRules).Scan(&current)
	if !current || err != nil {
		return false, err
	}
	err = db.readers.QueryRowContext(ctx, `
		SELECT NOT EXISTS (SELECT 1 FROM search_source) AND NOT EXISTS (SELECT 1 FROM search_stale)
			AND NOT EXISTS (SELECT 1 FROM search_label WHERE doubted)`).Scan(&current)
	return current, err
}

// indexer works off the notes that the triggers in schema/search.sql leave. A
// note goes in the transaction that acts on it, so indexers may be interrupted,
// and may run beside each other and beside a crawl.
type indexer struct {
	*session
	crawling func() bool
}

func (x *indexer) update(ctx context.Context) error {
	x.script(`PRAGMA busy_timeout = 1`) // see takeTurn
	if err := x.takeTurn(ctx, x.create); err != nil {
		return err
	}
	for _, notes := range []struct {
		pages string
		act   func(page int64)
	}{
		{`SELECT page FROM search_source`, x.addLabels},
		{`SELECT target AS page FROM search_label WHERE doubted`, x.dropLabels},
		{`SELECT page FROM search_stale`, x.refreshEntry},
	} {
		if err := x.sweep(ctx, notes.pages, notes.act); err != nil {
			return err
		}
	}
	return nil
}

// create makes an empty index with a note for every page, unless there is a usable one.
func (x *indexer) create() {
	if recall[string](x.session, memoSearch) == wordRules {
		return
	}
	var drops strings.Builder
	for scan := range x.rows(`SELECT type, name FROM sqlite_schema
		WHERE type IN ('table', 'trigger') AND name GLOB 'search_*' ORDER BY name`) {
		var kind, name string
		scan(&kind, &name)
		fmt.Fprintf(&drops, "DROP %s IF EXISTS %q;", kind, name)
	}
	x.script(drops.String())
	runSchemaFiles(x.session, "schema/search.sql")
	remember(x.session, memoSearch, wordRules)
}

// sweep acts on the pages that a query lists. It passes over them once, in
// order, so it ends however fast a crawl adds more.
func (x *indexer) sweep(ctx context.Context, pages string, act func(page int64)) error {
	next := `SELECT page FROM (` + pages + `) WHERE page > ? AND page <= ? ORDER BY page LIMIT 1`
	var done int64
	last := x.number(`SELECT max(page) FROM (` + pages + `)`)
	for done < last {
		var began time.Time
		err := x.takeTurn(ctx, func() {
			for began = time.Now(); done < last && time.Since(began) < indexTurn; {
				page := x.number(next, done, last)
				if page != 0 {
					act(page)
				}
				done = cmp.Or(page, last)
			}
		})
		if err != nil {
			return err
		}
		if done < last {
			x.giveWay(time.Since(began))
		}
	}
	return x.err
}

// takeTurn runs a transaction. SQLite's own wait cannot be cancelled, and tries
// too seldom to hit the gaps between the transactions of a busy crawl.
func (x *indexer) takeTurn(ctx context.Context, body func()) error {
	const patience = time.Minute
	for began := time.Now(); ctx.Err() == nil; x.err = nil {
		if err := x.transact(body); sqliteCode(err)&0xff != sqlite3.SQLITE_BUSY {
			return err
		}
		if time.Since(began) > patience {
			return fmt.Errorf("cannot update the search index: another job, such as a rebuild, "+
				"has held %s for a minute; search again when it is done", x.path)
		}
	}
	return ctx.Err()
}

// giveWay lets others write. A crawl that has waited for a while sleeps at most
// as long again before its next try.
func (x *indexer) giveWay(held time.Duration) {
	if x.crawling() {
		time.Sleep(min(held, 2*indexTurn))
	} else {
		time.Sleep(2 * time.Millisecond)
	}
}

func (x *indexer) addLabels(source int64) {
	x.exec(`DELETE FROM search_source WHERE page = ?`, source)
	x.relabelled(x.ids(`
		INSERT OR IGNORE INTO search_label (target, anchors) SELECT target, anchors FROM link WHERE source = ?
		RETURNING target`, source))
}

func (x *indexer) dropLabels(target int64) {
	x.relabelled(x.ids(`
		DELETE FROM search_label AS label WHERE target = ?1 AND doubted
			AND NOT EXISTS (SELECT 1 FROM link WHERE target = ?1 AND anchors = label.anchors)
		RETURNING target`, target))
	x.exec(`UPDATE search_label SET doubted = 0 WHERE target = ? AND doubted`, target)
}

// relabelled notes the canonicals that get the credit for links to some pages.
func (x *indexer) relabelled(targets []int64) {
	for _, target := range targets {
		x.exec(`
			INSERT OR IGNORE INTO search_stale
			SELECT k.canonical FROM page target JOIN page p ON p.id = ifnull(target.lands_on, target.id)
			JOIN content c ON c.id = p.content JOIN class k ON k.id = c.class WHERE target.id = ?`, target)
	}
}

// searchEntry is what a page is found by.
type searchEntry struct{ title, anchors, text string }

func (x *indexer) refreshEntry(page int64) {
	x.exec(`DELETE FROM search_stale WHERE page = ?`, page)
	var (
		was, is searchEntry
		textID  int64
	)
	isIndexed := x.get(`
		SELECT title, anchors, ifnull(t.text, lost_text) FROM search_entry e LEFT JOIN text t ON t.id = e.text
		WHERE page = ?`, args{page}, &was.title, &was.anchors, &was.text)
	isDocument := x.get(`
		SELECT d.title, t.id, t.text, (
			SELECT ifnull(group_concat(line, char(10)), '') FROM (
				SELECT DISTINCT anchor.value AS line
				FROM _credit credit JOIN search_label label USING (target) JOIN json_each(label.anchors) anchor
				WHERE credit.page = ?1 AND anchor.value <> '' ORDER BY 1))
		FROM document d JOIN text t ON t.id = d.text WHERE d.page = ?1`,
		args{page}, &is.title, &textID, &is.text, &is.anchors)

	if isIndexed && was != is {
		x.exec(`INSERT INTO search_words (search_words, rowid, title, anchors, text) VALUES ('delete', ?, ?, ?, ?)`,
			page, indexed(was.title), indexedLines(was.anchors), indexed(was.text))
	}
	if !isDocument {
		x.exec(`DELETE FROM search_entry WHERE page = ?`, page)
		return
	}
	if was != is {
		x.exec(`INSERT OR FAIL INTO search_words (rowid, title, anchors, text) VALUES (?, ?, ?, ?)`,
			page, indexed(is.title), indexedLines(is.anchors), indexed(is.text))
	}
	x.exec(`REPLACE INTO search_entry VALUES (?, ?, ?, ?, NULL)`, page, is.title, is.anchors, textID)
}
