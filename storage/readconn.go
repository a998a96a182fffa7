package storage

import (
	"context"
	"errors"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/content"
	"github.com/tiercel-crawler/tiercel/storage/frontier"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// ReadConn is a read connection of a running crawl. It reads what there is to fetch, and
// the link graph, as of the last commit. It is for one goroutine. After an error every method fails.
type ReadConn struct {
	*frontier.Reader
	db     *sqlite.Conn
	packer *visit.Packer
}

// OpenReadConn opens a connection of its own for reading the crawl's work.
func (w *Writer) OpenReadConn(ctx context.Context) (*ReadConn, error) {
	return openReadConn(ctx, w.db.Path())
}

func openReadConn(ctx context.Context, path string) (*ReadConn, error) {
	packer, err := visit.NewPacker()
	if err != nil {
		return nil, err
	}
	db, err := sqlite.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	db.SetCacheSize(2 << 20) // each commit of the writer empties it anyway
	return &ReadConn{frontier.NewReader(db), db, packer}, nil
}

// Close releases the connection, and returns the error of any read.
func (c *ReadConn) Close() error { return errors.Join(c.db.Err(), c.db.Close()) }

// Job is [frontier.Reader.Job], but asks for the whole page if its stored body is damaged.
func (c *ReadConn) Job(id int64, now time.Time) (frontier.Job, bool, error) {
	job, ok, err := c.Reader.Job(id, now)
	if !ok || err != nil {
		return job, false, err
	}
	task := &job.Task
	if task.Digest != 0 && content.BodyIsDamaged(c.db, c.packer, id) {
		task.ETag, task.LastModified, task.Digest = "", "", 0 // so that the answer brings the body, and it is stored
	}
	return job, true, c.db.Err()
}
