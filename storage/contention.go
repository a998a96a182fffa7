package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// lockAttempt is how long SQLite waits for the write lock at a time. Its wait cannot be cancelled.
	lockAttempt = 100 * time.Millisecond
	// briefLock is how long a lock may be held without a word. A search holds it
	// for moments, and a crawl that was told to stop waits this long to store its last pages.
	briefLock = 2 * time.Second
	// firstLogWarning is the backlog of the write-ahead log that gets a warning, as does each doubling of it.
	firstLogWarning = 256 << 20
)

// contention is what a writer does about other programs that use its file.
type contention struct {
	stop       <-chan struct{}
	logWarning int64
}

// Supervise gives the writer a log for its notices and warnings. Until ctx ends,
// the writer waits for as long as another program keeps the file's write lock.
// After that it gives up soon, with an error that matches [context.Canceled].
func (w *Writer) Supervise(ctx context.Context, log *slog.Logger) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.contention.stop, w.log = ctx.Done(), log
}

// transact runs body in a write transaction, once no other program has one.
func (w *Writer) transact(body func()) error {
	w.db.Fail(w.checkFile())
	c, began, warned := &w.contention, time.Now(), false
	for {
		if ran, err := w.db.TryTransact(body); ran {
			if warned && err == nil {
				w.log.Info("the database is free again, and the work goes on")
			}
			c.warnOfLongReader(w.log, w.checkpointer.AfterCommit())
			return err
		}
		if time.Since(began) < briefLock {
			continue
		}
		select {
		case <-c.stop:
			w.log.Warn("stopping while another program holds the database; what could not be stored is done again next time")
			w.db.Fail(fmt.Errorf("another program holds its write lock: %w", context.Canceled))
		default:
			if !warned {
				w.log.Warn("another program holds the write lock of " + w.db.Path() + "; waiting until it commits or closes")
			}
			warned = true
		}
	}
}

// checkFile fails once the crawl's file no longer has its name. SQLite would go on writing to it unseen.
func (w *Writer) checkFile() error {
	named, err := os.Stat(w.db.Path())
	if errors.Is(err, fs.ErrNotExist) || (err == nil && !os.SameFile(named, w.file)) {
		return errors.New("it has been deleted, moved or replaced, so the work on it stops")
	}
	return nil
}

// warnOfLongReader takes the bytes of the log that no checkpoint could copy yet.
func (c *contention) warnOfLongReader(log *slog.Logger, backlog int64) {
	if backlog < firstLogWarning {
		c.logWarning = firstLogWarning
	} else if backlog >= c.logWarning {
		c.logWarning = 2 * backlog
		log.Warn("another program has kept a read of the database open for long, so its -wal file has grown by " +
			humanize.IBytes(uint64(backlog)) + "; it shrinks once that read ends")
	}
}
