package main

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/term"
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
		v.console.setStatus(progressLine(v.recent[0], p))
		return
	}
	wait := min(max(p.Elapsed/4, firstLogWait), longestLogWait)
	if p.Elapsed-v.logged.Elapsed >= wait && p.Fetched != v.logged.Fetched {
		v.log.Info(progressLine(v.logged, p))
		v.logged = p
	}
}

func progressLine(since, p crawler.Progress) string {
	rate := float64(p.Fetched-since.Fetched) / max((p.Elapsed-since.Elapsed).Seconds(), 1e-3)
	precision := 0
	if rate < 10 {
		precision = 1
	}
	return fmt.Sprintf("%s, %.*f/s | %s, %s | new %s, realtime %s, daily %s, base %s",
		term.Count(p.Fetched, "page", "pages"), precision, rate,
		term.Count(p.NewCopies, "copy", "copies"), term.Count(p.Errors, "error", "errors"),
		term.Number(p.Queued), term.Number(p.DueRealtime), term.Number(p.DueDaily), term.Number(p.DueBase))
}
