package search

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"time"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

var (
	//go:embed tables.sql
	tablesSQL string
	//go:embed triggers.sql
	triggersSQL string
)

// metaRules holds the wordRules of the search index, if there is one.
const metaRules sqlite.Meta[string] = "search"

// maxTransaction is how long the indexer keeps a crawl from writing.
const maxTransaction = 50 * time.Millisecond

// IsCurrent reports whether the search index covers all that is stored.
func IsCurrent(db *sqlite.Conn) bool {
	return metaRules.Load(db) == wordRules && db.Int(`
		SELECT NOT EXISTS (SELECT 1 FROM search_source) AND NOT EXISTS (SELECT 1 FROM search_stale)
			AND NOT EXISTS (SELECT 1 FROM search_label WHERE unverified)`) != 0
}

// Update makes the search index of a crawl cover all that was stored before the call.
func Update(ctx context.Context, path string) error {
	db, err := sqlite.OpenWriting(ctx, path)
	if err != nil {
		return err
	}
	return cmp.Or((&indexer{db}).update(ctx), db.Close())
}

// indexer works through the notes that the triggers in triggers.sql leave. A note
// is deleted in the transaction that acts on it, so indexers may be interrupted,
// and may run beside each other and beside a crawl.
type indexer struct{ db *sqlite.Conn }

func (x *indexer) update(ctx context.Context) error {
	x.db.SetLockWait(time.Millisecond) // see transact
	if err := x.transact(ctx, x.create); err != nil {
		return err
	}
	for _, step := range x.steps() {
		if err := x.sweep(ctx, step.pages, step.act); err != nil {
			return err
		}
	}
	return nil
}

// step is a kind of note: a query for the pages that have one, and what to do for each.
type step struct {
	pages string
	act   func(page int64)
}

// steps are in order, since the first two leave notes for the last.
func (x *indexer) steps() []step {
	return []step{
		{`SELECT page FROM search_source`, x.addLabels},
		{`SELECT target AS page FROM search_label WHERE unverified`, x.dropLabels},
		{`SELECT page FROM search_stale`, x.refreshEntry},
	}
}

// create makes an empty index with a note for every page, unless there is a usable one.
func (x *indexer) create() {
	if metaRules.Load(x.db) == wordRules {
		return
	}
	// Only what the script makes is dropped, since a user's table may have a similar name.
	script := tablesSQL + triggersSQL
	for _, match := range regexp.MustCompile(`CREATE (?:VIRTUAL )?(TABLE|TRIGGER) (\w+)`).FindAllStringSubmatch(script, -1) {
		x.db.Script("DROP " + match[1] + " IF EXISTS " + match[2])
	}
	x.db.Script(script)
	metaRules.Store(x.db, wordRules)
}

// sweep acts on the pages that a query lists. It passes over them once, in
// order, so it ends however fast a crawl adds more.
func (x *indexer) sweep(ctx context.Context, pages string, act func(page int64)) error {
	next := `SELECT page FROM (` + pages + `) WHERE page > ? AND page <= ? ORDER BY page LIMIT 1`
	var done int64
	last := x.db.Int(`SELECT max(page) FROM (` + pages + `)`)
	for done < last {
		var began time.Time
		err := x.transact(ctx, func() {
			for began = time.Now(); done < last && time.Since(began) < maxTransaction; {
				page := x.db.Int(next, done, last)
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
			x.pause(time.Since(began))
		}
	}
	return x.db.Err()
}

// transact runs a transaction. SQLite's own wait cannot be cancelled, and tries
// too seldom to hit the gaps between the transactions of a busy crawl.
func (x *indexer) transact(ctx context.Context, body func()) error {
	const patience = time.Minute
	for began := time.Now(); ctx.Err() == nil; {
		if ran, err := x.db.TryTransact(body); ran {
			return err
		}
		if time.Since(began) > patience {
			return fmt.Errorf("cannot update the search index: another program "+
				"has held %s for a minute; search again when it is done", x.db.Path())
		}
	}
	return ctx.Err()
}

// pause lets others write. A crawl that waits for the lock sleeps between its
// tries, for at most as long as it has waited already.
func (x *indexer) pause(held time.Duration) {
	if sqlite.Locked(x.db.Path()) {
		time.Sleep(min(held, 2*maxTransaction))
	} else {
		time.Sleep(2 * time.Millisecond)
	}
}

func (x *indexer) addLabels(source int64) {
	x.db.Exec(`DELETE FROM search_source WHERE page = ?`, source)
	x.relabelled(x.db.IDs(`
		INSERT OR IGNORE INTO search_label (target, anchors) SELECT target, anchors FROM link WHERE source = ?
		RETURNING target`, source))
}

func (x *indexer) dropLabels(target int64) {
	x.relabelled(x.db.IDs(`
		DELETE FROM search_label AS label WHERE target = ?1 AND unverified
			AND NOT EXISTS (SELECT 1 FROM link WHERE target = ?1 AND anchors = label.anchors)
		RETURNING target`, target))
	x.db.Exec(`UPDATE search_label SET unverified = 0 WHERE target = ? AND unverified`, target)
}

// relabelled notes the canonicals that get the credit for links to some pages.
func (x *indexer) relabelled(targets []int64) {
	for _, target := range targets {
		x.db.Exec(`
			INSERT OR IGNORE INTO search_stale
			SELECT k.canonical FROM page target JOIN page p ON p.id = ifnull(target.lands_on, target.id)
			JOIN content c ON c.id = p.content JOIN class k ON k.id = c.class WHERE target.id = ?`, target)
	}
}

// searchEntry is what a page is found by.
type searchEntry struct{ title, anchors, text string }

func (x *indexer) refreshEntry(page int64) {
	x.db.Exec(`DELETE FROM search_stale WHERE page = ?`, page)
	var (
		was, is searchEntry
		textID  int64
	)
	isIndexed := x.db.Get(`
		SELECT title, anchors, ifnull(t.text, lost_text) FROM search_entry e LEFT JOIN text t ON t.id = e.text
		WHERE page = ?`, sqlite.Args{page}, &was.title, &was.anchors, &was.text)
	isDocument := x.db.Get(`
		SELECT d.title, t.id, t.text, (
			SELECT ifnull(group_concat(line, char(10)), '') FROM (
				SELECT DISTINCT anchor.value AS line
				FROM _credit credit JOIN search_label label USING (target) JOIN json_each(label.anchors) anchor
				WHERE credit.page = ?1 AND anchor.value <> '' ORDER BY 1))
		FROM document d JOIN text t ON t.id = d.text WHERE d.page = ?1`,
		sqlite.Args{page}, &is.title, &textID, &is.text, &is.anchors)

	if isIndexed && was != is {
		x.db.Exec(`INSERT INTO search_words (search_words, rowid, title, anchors, text) VALUES ('delete', ?, ?, ?, ?)`,
			page, indexed(was.title), indexedLines(was.anchors), indexed(was.text))
	}
	if !isDocument {
		x.db.Exec(`DELETE FROM search_entry WHERE page = ?`, page)
		return
	}
	if was != is {
		x.db.Exec(`INSERT OR FAIL INTO search_words (rowid, title, anchors, text) VALUES (?, ?, ?, ?)`,
			page, indexed(is.title), indexedLines(is.anchors), indexed(is.text))
	}
	x.db.Exec(`REPLACE INTO search_entry VALUES (?, ?, ?, ?, NULL)`, page, is.title, is.anchors, textID)
}
