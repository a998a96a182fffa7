package storage

import (
	"context"
	"errors"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const metaLastCrawl sqlite.Meta[config.LastCrawl] = "last_crawl"

// RecordCrawl stores what the next crawl needs to know of this one.
func (w *Writer) RecordCrawl(crawl config.LastCrawl) error {
	return w.update(func() { metaLastCrawl.Store(w.db, crawl) })
}

// ReadLastCrawl returns the last crawl and its settings.
func ReadLastCrawl(ctx context.Context, db *DB) (config.LastCrawl, *config.Config, error) {
	conn, err := sqlite.Open(ctx, db.path)
	if err != nil {
		return config.LastCrawl{}, nil, err
	}
	last, settings := metaLastCrawl.Load(conn), storedSettings(conn)
	return last, settings, errors.Join(conn.Err(), conn.Close())
}
