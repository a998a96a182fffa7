package crawler

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/tiercel-crawler/tiercel/crawler/internal/crashlog"
	"github.com/tiercel-crawler/tiercel/crawler/internal/webhook"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// crawl is an open, locked database with the settings in force.
type crawl struct {
	setup       Setup
	isNew       bool // this run made the file
	fetches     bool
	chosen      atomic.Pointer[config.Run] // what the settings come from; a restart may be needed to apply it all
	log         *slog.Logger
	settings    atomic.Pointer[config.Config]
	writer      *storage.Writer
	spare       atomic.Pointer[storage.ReadConn] // kept for the next read, as opening one parses the whole schema
	notifier    *webhook.Notifier                // nil unless it fetches
	crashes     *crashlog.Log
	notModified *notModifiedHandler // set by the worker pool
}

func openCrawl(ctx context.Context, setup Setup, settings *config.Config, create bool) (*crawl, error) {
	opening := context.WithoutCancel(ctx) // a stop at the very start is no error
	if !create {
		db, err := storage.Open(opening, setup.Database)
		if err != nil {
			return nil, err
		}
		if err := db.Close(); err != nil {
			return nil, err
		}
	}
	_, statErr := os.Stat(setup.Database)
	writer, err := storage.NewWriter(opening, setup.Database, settings)
	if err != nil {
		return nil, err
	}
	crashes, err := crashlog.Open(setup.Database + crashLogSuffix)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	c := &crawl{setup: setup, isNew: statErr != nil, log: setup.logger(), writer: writer, crashes: crashes}
	c.settings.Store(settings)
	writer.Supervise(ctx, c.log)
	if c.isNew {
		c.log.Info("made the new database " + setup.Database)
	}
	return c, nil
}

// withCrawl runs a job that writes to a stored crawl, which keeps the settings that it is given.
func withCrawl(ctx context.Context, setup Setup, job func(*crawl) error) error {
	run, err := setup.resolve(ctx)
	if err != nil {
		return err
	}
	c, err := openCrawl(ctx, setup, run.Config, false)
	if err != nil {
		return err
	}
	c.chosen.Store(run)
	if err = c.keepChoices(); err == nil {
		err = job(c)
	}
	return cmp.Or(err, c.close())
}

func (c *crawl) close() error {
	c.crashes.Close()
	return cmp.Or(c.keepSpare(nil), c.writer.Close())
}

// read runs a job with its own read connection to the database.
func (c *crawl) read(ctx context.Context, job func(*storage.ReadConn) error) (err error) {
	conn := c.spare.Swap(nil)
	if conn == nil {
		if conn, err = c.writer.OpenReadConn(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	if err := job(conn); err != nil {
		return cmp.Or(err, conn.Close())
	}
	return c.keepSpare(conn)
}

// keepSpare closes the connection that was kept before.
func (c *crawl) keepSpare(conn *storage.ReadConn) error {
	former := c.spare.Swap(conn)
	if former != nil {
		return former.Close()
	}
	return nil
}

// queryRow scans the first row of a query on the crawl's views.
func (c *crawl) queryRow(ctx context.Context, query string, args []any, dest ...any) error {
	ctx = context.WithoutCancel(ctx)
	db, err := storage.Open(ctx, c.setup.Database)
	if err != nil {
		return err
	}
	return cmp.Or(scan.First(ctx, db, query, args, dest...), db.Close())
}
