package crawler

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"os"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/storage"
)

// AddSeeds leaves seeds for the running crawl, or else the next one, and returns how many were usable.
// List, unless nil, holds more of them as text or CSV. If there is no crawl yet, it makes one with the given settings.
func AddSeeds(ctx context.Context, setup Setup, urls []string, list io.Reader) (added int, err error) {
	run, err := setup.resolve(ctx)
	if err != nil {
		return 0, err
	}
	given := newSeedList(setup.logger(), urls, list)
	next, stop := iter.Pull(given.All(run.SeedNormalizer()))
	defer stop()
	first, usable := next()
	if !usable {
		return 0, cmp.Or(given.Err(), errors.New("none of the seeds is a usable URL"))
	}
	if err := createIfMissing(ctx, setup, run); err != nil {
		return 0, err
	}

	db, err := storage.Open(ctx, setup.Database)
	if err != nil {
		return 0, err
	}
	added, err = storage.LeaveSeeds(ctx, db, func(yield func(seeds.Seed) bool) {
		for seed, ok := first, true; ok && yield(seed); {
			seed, ok = next()
		}
	}, run.OwnGuards())
	if err = cmp.Or(err, given.Err(), db.Close()); err != nil {
		return added, err
	}
	return added, warnOfGuards(ctx, setup)
}

func createIfMissing(ctx context.Context, setup Setup, run *config.Run) error {
	if _, err := os.Stat(setup.Database); err == nil {
		return nil
	}
	c, err := openCrawl(ctx, setup, run.Config, true)
	if err != nil {
		return err
	}
	return cmp.Or(c.writer.StoreChoices(run.Choices), c.close())
}

// warnOfGuards says so if the crawl will not simply take the seeds that wait for it.
func warnOfGuards(ctx context.Context, setup Setup) error {
	next, err := Setup{Database: setup.Database}.resolve(ctx)
	if err != nil {
		return nil //nolint:nilerr // the next crawl reports a bad config file of its own
	}
	guards := next.Guards(next.InheritedGuards())
	seed, err := storage.WaitingOnNewSite(ctx, setup.Database, guards)
	if seed != "" {
		setup.logger().Warn(seed + " is on a site that is new to this crawl, which has " + string(guards) +
			"; it is taken only once each of these is given again, to this command or to a crawl")
	}
	return err
}
