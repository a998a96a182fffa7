package storage

import (
	"context"
	"errors"
	"io/fs"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const metaChoices sqlite.Meta[config.Choices] = "choices"

// StoreChoices keeps what the crawl has been given, for later commands to start from.
func (w *Writer) StoreChoices(choices config.Choices) error {
	return w.update(func() { metaChoices.Store(w.db, choices) })
}

// ResolveSettings works out the settings of a run on the crawl in a file, which need not exist yet.
func ResolveSettings(ctx context.Context, path string, source config.Source) (*config.Run, error) {
	var choices config.Choices
	err := readIfExists(ctx, path, func(conn *sqlite.Conn) { choices = metaChoices.Load(conn) })
	if err != nil {
		return nil, err
	}
	return choices.Resolve(source)
}

// readIfExists calls read with a connection to a crawl, unless there is no such file.
func readIfExists(ctx context.Context, path string, read func(*sqlite.Conn)) error {
	db, err := Open(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	conn, err := sqlite.Open(ctx, db.path)
	if err != nil {
		return errors.Join(err, db.Close())
	}
	read(conn)
	return errors.Join(conn.Err(), conn.Close(), db.Close())
}
