package search

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/text/language"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// MemoryIndex searches a crawl whose own index is out of date and cannot be
// written. It has the same tables as temporary ones, which hide the file's. No
// triggers keep them current, so they are built again once the file has changed.
//
// The zero value is ready to use, and it is safe for concurrent use.
type MemoryIndex struct {
	mu      sync.Mutex
	db      *sqlite.Conn
	builtAt [2]time.Time // of the last writes to the file and its log
}

// Use gives read a connection with an index of the crawl at path.
func (m *MemoryIndex) Use(ctx context.Context, path string, report func(Progress), read func(*sqlite.Conn)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	written := [2]time.Time{modified(path), modified(path + "-wal")}
	if m.db == nil || written != m.builtAt {
		if err := errors.Join(m.drop(), m.build(ctx, path, report)); err != nil {
			return errors.Join(err, m.drop())
		}
		m.builtAt = written
	}
	read(m.db)
	if m.db.Err() != nil {
		return errors.Join(m.db.Err(), m.drop())
	}
	return nil
}

func (m *MemoryIndex) build(ctx context.Context, path string, report func(Progress)) (err error) {
	if m.db, err = sqlite.OpenWithScratch(ctx, path); err != nil {
		return err
	}
	x := indexer{db: m.db, stopWords: language.NewStopWords()}
	return m.db.Transact(func() {
		m.db.Script(strings.ReplaceAll(tablesSQL, "TABLE _search_", "TABLE temp._search_"))
		for _, step := range x.steps() {
			all := m.db.IDs(step.pages + ` ORDER BY page`)
			for done := 0; done < len(all) && m.db.Err() == nil; {
				report(Progress{step.name, done, len(all)})
				m.db.Fail(ctx.Err())
				done += step.act(all[done:min(done+batchSize, len(all))])
			}
		}
	})
}

// Close releases the index.
func (m *MemoryIndex) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.drop()
}

func (m *MemoryIndex) drop() (err error) {
	if m.db != nil {
		err, m.db = m.db.Close(), nil
	}
	return err
}

// modified returns the zero time for a missing file.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
