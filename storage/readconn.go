package storage

import (
	"context"
	"errors"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage/content"
	"github.com/tiercel-crawler/tiercel/storage/frontier"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// ReadConn is a read connection of a running crawl. It reads what there is to fetch, and
// the link graph, as of the last commit. It is for one goroutine. After an error every method fails.
type ReadConn struct {
	db     *sqlite.Conn
	reader *frontier.Reader
	packer *visit.Packer
}

// Job is what to fetch for a page: its Task, and in IsPage whether it is a page
// rather than a sitemap, feed or probe.
type Job frontier.Job

// Robots is the last answer to a request for an origin's robots.txt.
type Robots frontier.Robots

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
	return &ReadConn{db, frontier.NewReader(db), packer}, nil
}

// Close releases the connection, and returns the error of any read.
func (c *ReadConn) Close() error { return errors.Join(c.db.Err(), c.db.Close()) }

// Hosts returns, in order, up to limit hosts above a given id that have had work.
func (c *ReadConn) Hosts(after int64, limit int) ([]int64, error) {
	return c.reader.Hosts(after, limit)
}

// Agenda returns when a host next has work.
func (c *ReadConn) Agenda(host int64) (scheduler.Agenda, error) { return c.reader.Agenda(host) }

// Waiting returns the first pages in one of a host's lanes, due or not.
func (c *ReadConn) Waiting(host int64, lane scheduler.Lane, limit int) ([]scheduler.Entry, error) {
	return c.reader.Waiting(host, lane, limit)
}

// Job returns what to ask for to visit a page. It reports false if the page is
// no longer queued or due by now.
func (c *ReadConn) Job(id int64, now time.Time) (Job, bool, error) {
	job, ok, err := c.reader.Job(id, now)
	if !ok || err != nil {
		return Job{}, false, err
	}
	task := &job.Task
	if task.Digest != 0 && content.BodyIsDamaged(c.db, c.packer, id) {
		task.ETag, task.LastModified, task.Digest = "", "", 0 // so that the answer brings the body, and it is stored
	}
	return Job(job), true, c.db.Err()
}

// Robots returns what is stored for an origin. If that is nothing, it has expired.
func (c *ReadConn) Robots(origin string) (Robots, error) {
	robots, err := c.reader.Robots(origin)
	return Robots(robots), err
}

// WithPlainSeeds returns those of some hosts for which the user gave a seed with http://.
func (c *ReadConn) WithPlainSeeds(hosts []string) ([]string, error) {
	return c.reader.WithPlainSeeds(hosts)
}

// InboxSize returns how many seeds wait for [Writer.TakeSeeds].
func (c *ReadConn) InboxSize() (int, error) { return c.reader.InboxSize() }

// Seeds reports whether the crawl has seeds, and whether any has been fetched.
// If none has, problem says what became of the first.
func (c *ReadConn) Seeds() (exist, fetched bool, problem string, err error) { return c.reader.Seeds() }

// Load counts the pages that wait: those in the backlog, and for each layer those due by now.
func (c *ReadConn) Load(now time.Time, rules *config.Fetch) (frontier.Load, error) {
	return c.reader.Load(now, rules)
}
