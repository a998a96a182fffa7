package storage

import (
	"context"
	"errors"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const metaLastCrawl sqlite.Meta[LastCrawl] = "last_crawl"

// LastCrawl is what the next crawl needs to know of a crawl, besides its settings.
type LastCrawl struct {
	// Unfinished is true from its start until it ends by itself.
	Unfinished bool
	// AccessKeys are those of [config.AccessKeys] that it had set.
	AccessKeys []string
	// AccessFile is a config file that has their values, or "".
	AccessFile string
}

// RecordCrawl stores what the next crawl needs to know of this one.
func (w *Writer) RecordCrawl(crawl LastCrawl) error {
	return w.update(func() { metaLastCrawl.Store(w.db, crawl) })
}

// ReadLastCrawl returns the last crawl and its settings.
func ReadLastCrawl(ctx context.Context, db *DB) (LastCrawl, *config.Config, error) {
	conn, err := sqlite.Open(ctx, db.path)
	if err != nil {
		return LastCrawl{}, nil, err
	}
	last, settings := metaLastCrawl.Load(conn), storedSettings(conn)
	return last, settings, errors.Join(conn.Err(), conn.Close())
}
