package crawler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/storage"
)

// RemoveSeeds forgets seeds, and the pages that only they led to. It goes by the
// crawl's stored settings, and changes nothing if one of the URLs is no seed.
// If a crawl is running, it leaves the work to that one, and reports false.
func RemoveSeeds(ctx context.Context, setup Setup, urls []string) (done bool, err error) {
	db, err := storage.Open(ctx, setup.Database)
	if err != nil {
		return false, err
	}
	settings, err := storage.StoredSettings(ctx, db)
	if err == nil {
		urls, err = findSeeds(ctx, db, settings, urls)
	}
	if err == nil {
		err = storage.LeaveRemovals(ctx, db, urls)
	}
	running := db.Running()
	if err = cmp.Or(err, db.Close()); err != nil || running {
		return false, err
	}

	c, err := openCrawl(ctx, setup, settings, false)
	if err != nil {
		return false, err
	}
	if err = c.resumeAnalysis(ctx); err == nil {
		err = c.writer.TakeRemovals(ctx)
	}
	return err == nil, cmp.Or(err, c.close())
}

// findSeeds returns the stored form of each typed seed. One without a scheme may be stored with either.
func findSeeds(ctx context.Context, db *storage.DB, settings *config.Config, typed []string) (urls []string, err error) {
	stored := map[string]bool{}
	for url, err := range scan.Column[string](ctx, db, `SELECT url FROM _seed_pages`) {
		if err != nil {
			return nil, err
		}
		stored[url] = true
	}
	var problems []error
	for _, text := range typed {
		seed, err := seeds.Parse(settings.SeedNormalizer(), text)
		plain := "http" + strings.TrimPrefix(seed.URL, "https")
		switch {
		case stored[text]:
			urls = append(urls, text)
		case err != nil:
			problems = append(problems, err)
		case stored[seed.URL]:
			urls = append(urls, seed.URL)
		case seed.GuessedScheme && stored[plain]:
			urls = append(urls, plain)
		default:
			problems = append(problems, fmt.Errorf("%s is no seed of this crawl; the view seeds lists them", seed.URL))
		}
	}
	return urls, errors.Join(problems...)
}
