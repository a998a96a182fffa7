package storage

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"
)

// checkpointStep is how far the write-ahead log grows between two checkpoints in the background.
const checkpointStep = checkpointBytes / 4

// checkpointer copies the write-ahead log into the database while the writer
// goes on. The log starts over only after a checkpoint by the writer itself,
// which then has little left to copy and to wait for the disk for.
type checkpointer struct {
	own     *session
	running errgroup.Group
}

func newCheckpointer(ctx context.Context, path string) (*checkpointer, error) {
	own, err := openSession(ctx, path, "rw", "synchronous(normal)")
	c := &checkpointer{own: own}
	c.running.SetLimit(1)
	return c, err
}

// keepUp is for after a commit of the writer's session.
func (c *checkpointer) keepUp(writing *session) {
	var busy, logged, copied int64
	writing.get(`PRAGMA wal_checkpoint(NOOP)`, nil, &busy, &logged, &copied)
	if (logged-copied)*pageSize >= checkpointStep && logged*pageSize < checkpointBytes {
		c.running.TryGo(func() error {
			c.own.script(`PRAGMA wal_checkpoint(PASSIVE)`)
			return nil // the log is intact, and the writer reports a disk that stays full
		})
	}
}

func (c *checkpointer) close() error { return errors.Join(c.running.Wait(), c.own.close()) }
