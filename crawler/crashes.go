package crawler

import (
	"context"
	"fmt"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/internal/crashlog"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage"
)

// crashLogSuffix follows the name of the database in that of its crash log.
const crashLogSuffix = "-crashes"

// givenUpVisit is the visit of a page that is not fetched, because it kills the process.
func givenUpVisit(url string, now time.Time) *visit.Visit {
	return &visit.Visit{URL: url, Started: now, Outcome: visit.Unusable, Reason: fmt.Sprintf(
		"Tiercel died %d times while reading it, perhaps for lack of memory; it is left alone for %.0f days, "+
			"or until the database's %s file is deleted", crashlog.MaxCrashes, crashlog.RetryAfter.Hours()/24, crashLogSuffix)}
}

// record stores a batch. The visits to pages that an earlier run died on get a
// transaction each, so that another death is blamed on the right one.
func (c *crawl) record(batch storage.Batch) (storage.Tally, error) {
	parts := []storage.Batch{batch}
	parts[0].Visits = nil
	for _, v := range batch.Visits {
		if wasRead(v) && c.crashes.Suspect(v.URL) {
			parts = append(parts, storage.Batch{Visits: []*visit.Visit{v}})
		} else {
			parts[0].Visits = append(parts[0].Visits, v)
		}
	}
	var total storage.Tally
	for _, part := range parts {
		var urls []string
		for _, v := range part.Visits {
			if wasRead(v) {
				urls = append(urls, v.URL)
			}
		}
		err := c.crashes.Run(context.Background(), urls, func() error {
			tally, err := c.writer.Record(part)
			total.Fetched, total.Changed = total.Fetched+tally.Fetched, total.Changed+tally.Changed
			total.Pages += tally.Pages
			total.NewCopies, total.Errors = total.NewCopies+tally.NewCopies, total.Errors+tally.Errors
			return err
		})
		if err != nil {
			return total, err
		}
		for _, url := range urls {
			c.crashes.Clear(url)
		}
	}
	return total, nil
}

// wasRead reports whether a visit got as far as a body, which is what can kill the process.
func wasRead(v *visit.Visit) bool { return v.Digest != 0 || v.Listing != nil }
