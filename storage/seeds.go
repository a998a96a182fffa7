package storage

import (
	"context"
	"errors"
	"iter"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// seedsPerTransaction bounds the memory and the wait that a long list costs.
const seedsPerTransaction = 5000

// AddSeeds stores seeds. One that is known but failed is tried again.
func (w *Writer) AddSeeds(ctx context.Context, list iter.Seq[seeds.Seed]) error {
	return inBatches(ctx, list, func(batch []seeds.Seed) error {
		return w.update(func() {
			for _, seed := range batch {
				w.addSeed(seed)
			}
		})
	})
}

// LeaveSeeds stores seeds for the crawl that holds the file, or else the next
// one, to take. It returns how many there were.
func LeaveSeeds(ctx context.Context, db *DB, list iter.Seq[seeds.Seed]) (total int, err error) {
	s, err := openWriting(ctx, db.path)
	if err != nil {
		return 0, err
	}
	err = inBatches(ctx, list, func(batch []seeds.Seed) error {
		total += len(batch)
		return s.transact(func() {
			for _, seed := range batch {
				s.exec(`INSERT INTO inbox (url, guessed_scheme) VALUES (?, ?)`, seed.URL, seed.GuessedScheme)
			}
		})
	})
	return total, errors.Join(err, s.close())
}

// TakeSeeds adds the seeds that were left, and returns how many there were.
func (w *Writer) TakeSeeds(ctx context.Context) (total int, err error) {
	for ctx.Err() == nil {
		var batch []seeds.Seed
		err := w.update(func() {
			var last int64
			for scan := range w.rows(`SELECT id, url, guessed_scheme FROM inbox ORDER BY id LIMIT ?`, seedsPerTransaction) {
				var seed seeds.Seed
				scan(&last, &seed.URL, &seed.GuessedScheme)
				batch = append(batch, seed)
			}
			for _, seed := range batch {
				w.addSeed(seed)
			}
			w.exec(`DELETE FROM inbox WHERE id <= ?`, last)
		})
		if total += len(batch); err != nil || len(batch) < seedsPerTransaction {
			return total, err
		}
	}
	return total, ctx.Err()
}

func inBatches(ctx context.Context, list iter.Seq[seeds.Seed], store func([]seeds.Seed) error) error {
	var batch []seeds.Seed
	for seed := range list {
		if batch = append(batch, seed); len(batch) < seedsPerTransaction {
			continue
		}
		if err := errors.Join(store(batch), ctx.Err()); err != nil {
			return err
		}
		batch = batch[:0]
	}
	return store(batch)
}

func (w *Writer) addSeed(seed seeds.Seed) {
	s := sighting{found: foundSeed, urgency: early}
	if seed.GuessedScheme {
		s.found = foundGuessedSeed
	}
	w.widenArea(seed.URL)
	if h := w.hostOf(seed.URL); !h.seeded {
		w.editHost(seed.URL).seeded = true
		if h.crawled {
			w.reconsiderHost(weburl.Host(seed.URL))
		}
	}
	if id, isNew := w.discover(seed.URL, s); !isNew {
		// Whoever types a seed again after a failure expects another try.
		if w.exec(`UPDATE page SET hurried = ? WHERE id = ? AND state IN (?, ?) AND kind = ?`,
			hurriedForRecheck, id, stateError, stateBlocked, kindPage) > 0 {
			w.exec(`UPDATE origin SET expires = 0 WHERE url = ?`, weburl.Origin(seed.URL))
			w.touch(id)
		}
	}
}

// tryOtherScheme is for a page that has never been answered. A seed whose
// scheme was guessed falls back from https to http. If that gets no answer
// either, the fault may have been the network's, so https keeps its chance.
func (w *Writer) tryOtherScheme(p *page) {
	if p.found == foundGuessedSeed {
		p.kind, p.hold = kindAbandoned, holdScope
		w.addSeed(seeds.Seed{URL: "http" + strings.TrimPrefix(p.url, "https")})
		return
	}
	rest, isHTTP := strings.CutPrefix(p.url, "http://")
	if !isHTTP || p.found != foundSeed {
		return
	}
	if id := w.number(`SELECT id FROM page WHERE url = ? AND kind = ?`, "https://"+rest, kindAbandoned); id != 0 {
		w.edit(id, func(secure *page) { secure.kind, secure.hold = kindPage, holdOutage })
	}
}
