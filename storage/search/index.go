package search

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/text/language"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

var (
	//go:embed tables.sql
	tablesSQL string
	//go:embed triggers.sql
	triggersSQL string
)

// metaRules holds the indexRules of the search index, if there is one.
const metaRules sqlite.Meta[string] = "search"

// The indexer writes in turns. Each commit writes many pages of the file again,
// so turns are long unless a crawl waits.
const (
	turnBesideCrawl = 50 * time.Millisecond
	turnAlone       = 500 * time.Millisecond
)

const cacheBytes = 32 << 20

// Progress is how far an update of the index has got in one of its steps.
type Progress struct {
	Step        string
	Done, Total int // pages
}

func exists(db *sqlite.Conn) bool { return metaRules.Load(db) == indexRules }

// IsCurrent reports whether the search index covers all that is stored.
func IsCurrent(db *sqlite.Conn) bool {
	return exists(db) && db.Int(`
		SELECT NOT EXISTS (SELECT 1 FROM _search_source) AND NOT EXISTS (SELECT 1 FROM _search_stale)
			AND NOT EXISTS (SELECT 1 FROM _search_label WHERE unverified)`) != 0
}

// Update makes the search index of a crawl cover all that was stored before the call.
func Update(ctx context.Context, path string, report func(Progress)) error {
	db, err := sqlite.OpenWriting(ctx, path)
	if err != nil {
		return err
	}
	reader, err := sqlite.Open(ctx, path)
	if err != nil {
		return errors.Join(err, db.Close())
	}
	x := indexer{db: db, reader: reader, report: report, stopWords: language.NewStopWords()}
	return cmp.Or(x.update(ctx), reader.Close(), db.Close())
}

// indexer works through the notes that the triggers in triggers.sql leave. A note
// is deleted in the transaction that acts on it, so indexers may be interrupted,
// and may run beside each other and beside a crawl.
type indexer struct {
	db     *sqlite.Conn
	reader *sqlite.Conn // nil if only db can see the index
	report func(Progress)

	stopWords  language.StopWords
	vocabulary vocabulary
}

func (x *indexer) update(ctx context.Context) error {
	x.db.SetLockWait(time.Millisecond) // see transact
	x.db.SetCacheSize(cacheBytes)
	if !exists(x.db) {
		if err := x.transact(ctx, x.create); err != nil {
			return err
		}
	}
	for _, step := range x.steps() {
		if err := x.sweep(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// step is a kind of note: a query for the pages that have one, and what to do for
// a run of them. To keep a turn short, act may take only the first few.
type step struct {
	name  string
	pages string
	act   func(pages []int64) (taken int)
}

// batchSize is how many pages a step is offered at a time.
const batchSize = 64

// steps are in order, since the first two leave notes for the last.
func (x *indexer) steps() []step {
	return []step{
		{"reading links", `SELECT page FROM _search_source`, x.addLabels},
		{"checking lost links", `SELECT DISTINCT target AS page FROM _search_label WHERE unverified`, x.dropLabels},
		{"indexing text", `SELECT page FROM _search_stale`, x.refreshEntries},
	}
}

// create makes an empty index with a note for every page, unless there is a usable one.
func (x *indexer) create() {
	if exists(x.db) {
		return
	}
	// Only what the script makes is dropped, since a user's table may have a similar name.
	script := tablesSQL + triggersSQL
	for _, match := range regexp.MustCompile(`CREATE (?:VIRTUAL )?(TABLE|TRIGGER) (\w+)`).FindAllStringSubmatch(script, -1) {
		x.db.Script("DROP " + match[1] + " IF EXISTS " + match[2])
	}
	x.db.Script(script)
	metaRules.Store(x.db, indexRules)
}

// sweep acts on the pages of a step. It passes over them once, in order, so it
// ends however fast a crawl adds more.
func (x *indexer) sweep(ctx context.Context, s step) error {
	next := fmt.Sprintf(`SELECT page FROM (%s) WHERE page > ? AND page <= ? ORDER BY page LIMIT %d`, s.pages, batchSize)
	var done, last int64
	progress := Progress{Step: s.name}
	x.db.Get(`SELECT max(page), count(*) FROM (`+s.pages+`)`, nil, &last, &progress.Total)
	for done < last {
		x.report(progress)
		turn := turnAlone
		if sqlite.Locked(x.db.Path()) {
			turn = turnBesideCrawl
		}
		var began time.Time
		err := x.transact(ctx, func() {
			for began = time.Now(); done < last && time.Since(began) < turn && ctx.Err() == nil; {
				pages := x.db.IDs(next, done, last)
				if len(pages) == 0 {
					done = last
					break
				}
				taken := s.act(pages)
				done, progress.Done = pages[taken-1], min(progress.Done+taken, progress.Total)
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
		ran, err := x.db.TryTransact(body)
		if ran {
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
// tries, for at most as long as it has waited already. Other writers, such as
// `add`, cannot be seen, and get a small share of the time.
func (x *indexer) pause(held time.Duration) {
	if sqlite.Locked(x.db.Path()) {
		time.Sleep(min(held, 2*turnBesideCrawl))
	} else {
		time.Sleep(min(held, turnAlone) / 25)
	}
}
