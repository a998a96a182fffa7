package crawler

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage"
)

// addSeeds stores the seeds that a crawl was given.
func (c *crawl) addSeeds(ctx context.Context, opts Options) error {
	list := c.seedList(opts.Seeds, opts.SeedList)
	hint := seeds.PathHint{}
	all := func(yield func(seeds.Seed) bool) {
		for seed := range c.normalised(list) {
			hint.Add(seed)
			if !yield(seed) {
				return
			}
		}
	}
	if err := c.writer.AddSeeds(ctx, all); err != nil {
		return err
	}
	if err := c.hintAtPath(ctx, &hint); err != nil {
		return err
	}
	return list.Err()
}

// hintAtPath tells a user who gives a folder as a seed that its whole host is
// crawled. It does so only before the seed's first fetch, and if nothing narrows the scope.
func (c *crawl) hintAtPath(ctx context.Context, hint *seeds.PathHint) error {
	seed, folder := hint.Folder()
	if scope := c.settings.Load().Scope; seed == "" || len(scope.Include) > 0 || scope.MaxDepth == 0 {
		return nil
	}
	var queued bool
	err := c.queryRow(ctx, `SELECT count(*) FROM pages WHERE url = ? AND state = 'queued'`, []any{seed}, &queued)
	if queued {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(folder), "'", `\x27`)
		c.log.Info("all of " + weburl.Host(seed) + " is crawled, not only " + folder + "; to keep to that path, add --include '" + pattern + "'")
	}
	return err
}

// rereadSeeds adds the seeds that a file has by now. A file that cannot be read does not end the crawl.
func (c *crawl) rereadSeeds(ctx context.Context, path string) error {
	if path == "" {
		return nil
	}
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		list := c.seedList(nil, file)
		if err := c.writer.AddListedSeeds(ctx, c.normalised(list), len(c.guardsForLaterSeeds()) > 0); err != nil {
			return err
		}
		err = list.Err()
	}
	if err != nil {
		c.log.Warn("cannot read the seeds again: " + err.Error())
	} else {
		c.log.Info("read the seeds again", "file", path)
	}
	return nil
}

// guardsForLaterSeeds returns the lifted guards for which a seed on a new site has to wait.
func (c *crawl) guardsForLaterSeeds() []string { return c.chosen.Load().GuardsForLaterSeeds() }

// watchSeeds takes the seeds that other processes add or remove, and then calls notify.
func (c *crawl) watchSeeds(ctx context.Context, every time.Duration, notify func()) error {
	return c.read(ctx, func(conn *storage.ReadConn) error {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		waiting := 0 // the seeds that were left in the inbox
		for {
			select {
			case <-ctx.Done():
				return nil
			case <-ticker.C:
			}
			size, err := conn.InboxSize()
			if err != nil {
				return err
			}
			guards := c.guardsForLaterSeeds()
			allMustWait := size == waiting && len(guards) > 0
			if size == 0 || allMustWait {
				continue
			}
			if waiting, err = c.takeSeeds(ctx, guards); err != nil {
				return err
			}
			notify()
		}
	})
}

// takeSeeds empties the inbox, but for the seeds that wait because of some guards. It returns their number.
func (c *crawl) takeSeeds(ctx context.Context, guards []string) (int, error) {
	taken, waiting, err := c.writer.TakeSeeds(ctx, len(guards) > 0)
	if taken > 0 {
		c.log.Info("took added or removed seeds", "count", taken)
	}
	if len(waiting) > 0 {
		c.log.Warn(fmt.Sprintf("seeds on new sites, such as %s, are left waiting, since this crawl has %s; "+
			"they are taken when the crawl is started with each of these keys given again", waiting[len(waiting)-1], c.settings.Load().Describe(guards)))
	}
	return len(waiting), err
}

func (c *crawl) seedList(urls []string, file io.Reader) *seeds.List {
	return &seeds.List{Args: urls, File: file, Report: func(err error) { c.log.Warn("skipped a seed: " + err.Error()) }}
}

func (c *crawl) normalised(list *seeds.List) iter.Seq[seeds.Seed] {
	return list.All(c.settings.Load().SeedNormalizer())
}
