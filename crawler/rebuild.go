package crawler

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/tiercel-crawler/tiercel/crawler/filter"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Rebuild redoes all analysis from the stored bodies under the current
// settings, without fetching, and then runs the rank job. It returns the number
// of pages. It works in steps, so if it is interrupted, the next crawl, rank
// job or rebuild finishes it.
func Rebuild(ctx context.Context, setup Setup) (pages int, err error) {
	err = withCrawl(ctx, setup, func(c *crawl) error {
		reanalyse, err := c.newReanalyser(ctx, c.settings.Load())
		if err != nil {
			return err
		}
		if pages, err = c.writer.Rebuild(ctx, reanalyse); err != nil {
			return err
		}
		_, err = c.rankOnce(ctx)
		return err
	})
	return pages, err
}

// resumeAnalysis finishes what an upgrade or an interrupted rebuild has left to
// analyse. It goes by the stored settings, so a forgotten config spoils nothing.
func (c *crawl) resumeAnalysis(ctx context.Context) error {
	return c.writer.ResumeAnalysis(ctx, func(pages int, stored *config.Config) (func([]storage.Stored) error, error) {
		c.log.Info("reading the stored pages again, without fetching; if this is stopped, it goes on the next time", "pages", pages)
		return c.newReanalyser(ctx, stored)
	})
}

// reanalyseOutdated reads the stored pages again that were read under other content settings than those in force.
func (c *crawl) reanalyseOutdated(ctx context.Context) error {
	if err := c.writer.QueueOutdatedPages(ctx); err != nil {
		return err
	}
	return c.resumeAnalysis(ctx)
}

func (c *crawl) newReanalyser(ctx context.Context, settings *config.Config) (func([]storage.Stored) error, error) {
	analyser, err := newAnalyser(settings)
	if err != nil {
		return nil, err
	}
	analyser.crashes = c.crashes
	return func(batch []storage.Stored) error {
		defer analyser.close()
		err := analyser.reanalyse(ctx, batch)
		for _, stored := range batch {
			if stored.Document == nil && err == nil {
				c.log.Warn("a stored body is damaged or cannot be read; the page stays as it is until the next crawl has fetched it again", "url", stored.URL)
			}
		}
		return err
	}, nil
}

// reanalyse sets the Document of each stored response, unless that keeps killing the process.
func (a *analyser) reanalyse(ctx context.Context, batch []storage.Stored) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range batch {
		stored := &batch[i]
		if !a.crashes.GivenUp(stored.URL) {
			group.Go(func() error {
				return a.crashes.Run(ctx, []string{stored.URL}, func() error { return a.reanalyseOne(ctx, stored) })
			})
		}
	}
	return group.Wait()
}

func (a *analyser) reanalyseOne(ctx context.Context, stored *storage.Stored) error {
	defer func() {
		if recover() != nil {
			stored.Document = nil // a fault of the reader must not cost a page the text that it has
		}
	}()
	body, err := a.packer.Unpack(stored.Packed, stored.Hash)
	if err != nil {
		return nil // a damaged body gets no Document, and the others go on
	}
	own := ownSelectors(a.content, stored.URL)
	read, err := a.read(ctx, filter.Response{URL: stored.URL, Header: stored.Header, Body: body}, own)
	if err != nil {
		return ctx.Err() // a file that cannot be read gets no Document either
	}
	stored.Document = a.document(stored.URL, stored.Header, a.base(stored.URL, read.page, stored.Rendered), read)
	noteShell(stored.Document, read.page, stored.Rendered)
	noteOwnSelectors(stored.Document, stored.URL, read.page, own)
	return nil
}
