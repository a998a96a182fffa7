package storage

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const (
	metaChoices sqlite.Meta[config.Choices] = "choices"
	metaSeal    sqlite.Meta[string]         = "choices_seal"
)

// seal ties choices to the copy of the database that they were stored in. Whoever sends
// a database does not know the fileID that it will have here. It is "" if the file has none.
func seal(choices config.Choices, path string) string {
	id, idErr := fileID(path)
	text, err := json.Marshal(choices)
	if cmp.Or(idErr, err) != nil || id == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(text, "%d", id)))
}

// StoreChoices keeps what the crawl has been given, for later commands to start from.
func (w *Writer) StoreChoices(choices config.Choices) error {
	return w.update(func() {
		metaChoices.Store(w.db, choices)
		metaSeal.Store(w.db, seal(choices, w.db.Path()))
	})
}

// ResolveSettings works out the settings of a run on the crawl in a file, which need not exist yet.
func ResolveSettings(ctx context.Context, path string, source config.Source) (*config.Run, error) {
	var choices config.Choices
	err := readIfExists(ctx, path, func(conn *sqlite.Conn) {
		choices = metaChoices.Load(conn)
		stored := metaSeal.Load(conn)
		if stored == "" || stored != seal(choices, path) {
			choices = choices.FromElsewhere()
		}
	})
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
