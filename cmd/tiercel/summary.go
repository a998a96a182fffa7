package main

import (
	"context"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

// crawlSummary is what one run did, and what the crawl holds after it.
type crawlSummary struct {
	Elapsed   report.Duration `json:"elapsed_seconds"`
	Fetched   int             `json:"fetched"`
	Changed   int             `json:"changed"`
	NewCopies int             `json:"new_copies"`
	Errors    int             `json:"errors"`
	Pages     int             `json:"fetched_pages"`
	Requests  int             `json:"requests"`
	report.Summary
}

// summarize says what a crawl found, and what to type next.
func summarize(ctx context.Context, a *app, p crawler.Progress) error {
	return a.withDB(ctx, func(db *storage.DB) error {
		summary, err := report.ReadSummary(ctx, db)
		if err != nil {
			return err
		}
		c := &crawlSummary{report.Duration(p.Elapsed.Round(time.Millisecond)), p.Fetched, p.Changed, p.NewCopies, p.Errors, p.Pages, p.Requests, summary}
		return a.print.report(c, func(sheet *term.Sheet) {
			c.write(sheet)
			a.print.writeHolds(sheet, c.Held, time.Now())
			sheet.Headingf("Next:")
			sheet.Table("ll", a.print.nextSteps(c))
		})
	})
}

func (c *crawlSummary) write(sheet *term.Sheet) {
	const topReasons = 5
	var counts []string
	for _, item := range []struct {
		n         int
		one, many string
	}{{c.Changed, "had changed", "had changed"}, {c.NewCopies, "new copy", "new copies"}, {c.Errors, "error", "errors"}} {
		if item.n > 0 {
			counts = append(counts, term.Count(item.n, item.one, item.many))
		}
	}
	switch fetched := term.Count(c.Pages, "page", "pages") + " with " + term.Count(c.Requests, "request", "requests"); {
	case c.Fetched == 0 && c.Queued+len(c.Paused)+len(c.Unreachable)+len(c.Held) == 0:
		sheet.Linef("Fetched no pages: none was due.")
	case len(counts) == 0:
		sheet.Linef("Fetched %s in %s.", fetched, c.Elapsed)
	default:
		sheet.Linef("Fetched %s in %s: %s.", fetched, c.Elapsed, strings.Join(counts, ", "))
	}
	sheet.Linef("The crawl holds %s, %s.", term.Count(c.Documents, "document", "documents"), describeCopies(c.Content))
	writeRenderings(sheet, &c.Summary)
	if c.Queued > 0 {
		sheet.Linef("%s still queued.", term.Count(c.Queued, "URL is", "URLs are"))
	}
	writeReasons(sheet, c.Reasons[:min(len(c.Reasons), topReasons)])
	writeObstacles(sheet, &c.Summary, time.Now())
}

func (p printer) nextSteps(c *crawlSummary) (steps [][]any) {
	offer := func(worthIt bool, command, why string) {
		if worthIt {
			steps = append(steps, []any{p.invocation(command), "# " + why})
		}
	}
	offer(c.Queued > 0, "crawl", "go on with the queue")
	offer(c.Queued == 0 && c.Fetched == 0, "crawl --refresh", "check every page for changes now")
	offer(c.NeedRendering > 0, "crawl --render", "read the pages that need JavaScript")
	offer(c.Copies() > 0, "dupes", "list the copies")
	offer(c.Documents > 0, "audit", "find broken links and other faults")
	offer(c.Documents == 0, "status", "see what became of the URLs")
	offer(true, "serve", "look around in a browser")
	return steps
}
