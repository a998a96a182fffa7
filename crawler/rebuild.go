package crawler

import (
	"context"

	"github.com/tiercel-crawler/tiercel/crawler/worker/analysis"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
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
// analyse. It goes by the settings under which that work was begun.
func (c *crawl) resumeAnalysis(ctx context.Context) error {
	return c.writer.ResumeAnalysis(ctx, func(pages int, stored *config.Config) (func([]visit.Stored) error, error) {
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

func (c *crawl) newReanalyser(ctx context.Context, settings *config.Config) (func([]visit.Stored) error, error) {
	analyser, err := analysis.New(settings)
	if err != nil {
		return nil, err
	}
	analyser.LogCrashes(c.crashes)
	return func(batch []visit.Stored) error {
		defer analyser.Close()
		err := analyser.Reanalyse(ctx, batch)
		for _, stored := range batch {
			if stored.Document == nil && err == nil {
				c.log.Warn("a stored body is damaged or cannot be read; the page stays as it is until the next crawl has fetched it again", "url", stored.URL)
			}
		}
		return err
	}, nil
}
