package main

import (
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	// rateWindow is the time over which pages a second are averaged.
	rateWindow = 5 * time.Second
	// Log lines start frequent and thin out, as a watch may run for a year.
	firstLogWait, longestLogWait = 5 * time.Second, 5 * time.Minute
)

// progressView shows a crawl's progress: live on a terminal, else as log lines.
type progressView struct {
	console *console
	log     *slog.Logger
	recent  []crawler.Progress // within rateWindow
	logged  crawler.Progress
}

func newProgressView(console *console, log *slog.Logger) *progressView {
	return &progressView{console: console, log: log}
}

func (v *progressView) show(p crawler.Progress) {
	if v.console.live {
		for v.recent = append(v.recent, p); p.Elapsed-v.recent[0].Elapsed > rateWindow; {
			v.recent = v.recent[1:]
		}
		full, brief, least := progressLines(v.recent[0], p)
		v.console.setStatus(full, brief, least)
		return
	}
	wait := min(max(p.Elapsed/4, firstLogWait), longestLogWait)
	if p.Elapsed-v.logged.Elapsed >= wait && p.Fetched != v.logged.Fetched {
		full, _, _ := progressLines(v.logged, p)
		v.log.Info(full)
		v.logged = p
	}
}

// progressLines returns the same figures at three lengths, for terminals of any width.
func progressLines(since, p crawler.Progress) (full, brief, least string) {
	rate := float64(p.Fetched-since.Fetched) / max((p.Elapsed-since.Elapsed).Seconds(), 1e-3)
	precision := 0
	if rate < 10 {
		precision = 1
	}
	pace := fmt.Sprintf("%s, %.*f/s", term.Count(p.Fetched, "page", "pages"), precision, rate)
	found := term.Count(p.NewCopies, "copy", "copies") + ", " + term.Count(p.Errors, "error", "errors")
	due := []any{term.Number(p.Queued), term.Number(p.DueRealtime), term.Number(p.DueDaily), term.Number(p.DueBase)}
	return pace + " | " + found + fmt.Sprintf(" | due: %s new, %s realtime, %s daily, %s base", due...),
		pace + " | " + found + fmt.Sprintf(" | due %s new %s rt %s d %s b", due...),
		pace + ", " + term.Number(p.Queued+p.DueRealtime+p.DueDaily+p.DueBase) + " due"
}

// showIndexing shows how far a search that takes a while has got with its index, until stop is called.
func (a *app) showIndexing(db *storage.DB) (stop func()) {
	const firstWait, redrawWait = time.Second, 200 * time.Millisecond
	stopped := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		for wait := firstWait; ; {
			select {
			case <-stopped:
				return
			case <-time.After(wait):
			}
			line := "bringing the search index up to date"
			brief := line
			if step, done, total := db.IndexProgress(); step != "" {
				brief = fmt.Sprintf("%s, %s of %s", step, term.Number(done), term.Count(total, "page", "pages"))
				line += ": " + brief
			}
			if a.console.live {
				a.console.setStatus(line, brief)
				wait = redrawWait
			} else {
				a.log.Info(line)
				wait = firstLogWait
			}
		}
	})
	return func() {
		close(stopped)
		showing.Wait()
		a.console.setStatus("")
	}
}
