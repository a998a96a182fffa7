package storage

import (
	"cmp"
	"context"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/dupserver"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Stored bodies are analysed again from a queue, the table reanalysis. Each
// transaction takes a few pages from it, so the job resumes where it was stopped.
// A class is always taken whole, with its canonical first: that one then stays
// the canonical where the rules allow, and the change log shows no states between.

const (
	// reanalysisStep is about how many pages one transaction takes.
	reanalysisStep = 512
	// A batch of bodies, which is in memory as a whole, ends at either of these limits.
	reanalysisBatch      = 64
	reanalysisBatchBytes = 8 << 20

	// metaAnalysis is the visit.AnalysisVersion of the pages that are not in the queue.
	metaAnalysis sqlite.Meta[int] = "analysis"
)

// Rebuild has every stored response analysed again under the writer's settings,
// a few at a time, and forms the classes anew. It returns the number of pages.
// If it is interrupted, [Writer.ResumeAnalysis] does the rest.
func (w *Writer) Rebuild(ctx context.Context, analyse func([]visit.Stored) error) (pages int, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	err = w.update(func() {
		settings := w.withRankSettings()
		settings.Content, settings.Dedup = w.settings.Content, w.settings.Dedup
		settings.Extract, settings.Audit.Resources = w.settings.Extract, w.settings.Audit.Resources
		w.storeSettings(settings)
		pages = w.queueAllAnalyses()
	})
	if err != nil {
		return 0, err
	}
	return pages, w.drainAnalyses(ctx, analyse)
}

// ResumeAnalysis analyses the stored responses that an upgrade or an
// interrupted rebuild has left waiting, if there are any. It gives prepare their
// number and the crawl's stored settings, which hold instead of the writer's
// until it returns. So it must not run beside methods that go by the settings.
func (w *Writer) ResumeAnalysis(ctx context.Context, prepare func(pages int, settings *config.Config) (analyse func([]visit.Stored) error, err error)) error {
	var (
		pages       int
		own, stored *config.Config
	)
	err := w.update(func() {
		w.queueOutdatedAnalyses()
		pages = int(w.db.Int(`SELECT count(*) FROM _reanalysis`))
		if pages > 0 {
			own, stored = w.settings, storedSettings(w.db)
		}
	})
	if err != nil || pages == 0 {
		return err
	}
	analyse, err := prepare(pages, stored)
	if err != nil {
		return err
	}
	if err := w.update(func() { w.configure(stored) }); err != nil {
		return err
	}
	return cmp.Or(w.drainAnalyses(ctx, analyse), w.update(func() { w.configure(own) }))
}

// queueOutdatedAnalyses queues every page if the stored ones were analysed by
// a release that reads pages differently.
func (w *Writer) queueOutdatedAnalyses() {
	if metaAnalysis.Load(w.db) != visit.AnalysisVersion {
		w.queueAllAnalyses()
	}
}

func (w *Writer) queueAllAnalyses() (pages int) {
	metaAnalysis.Store(w.db, visit.AnalysisVersion)
	w.dups.ClearIndex()
	return int(w.db.Exec(`REPLACE INTO _reanalysis SELECT page FROM _response WHERE body IS NOT NULL`))
}

// drainAnalyses works through the queue.
func (w *Writer) drainAnalyses(ctx context.Context, analyse func([]visit.Stored) error) error {
	return w.inSteps(ctx, func() (more bool) {
		pages := w.takeQueuedClasses()
		for rest := pages; len(rest) > 0; {
			rest = w.reanalyse(rest, analyse)
		}
		return len(pages) > 0
	})
}

// reanalyse takes the first batch of some pages, and returns the rest.
func (w *Writer) reanalyse(waiting []dupserver.Former, analyse func([]visit.Stored) error) (rest []dupserver.Former) {
	var (
		pages  []*urlstate.Page
		stored []visit.Stored
	)
	for bytes := uint64(0); len(pages) < min(len(waiting), reanalysisBatch) && bytes < reanalysisBatchBytes; {
		p := w.pages.Load(waiting[len(pages)].Page)
		response := visit.Stored{URL: p.URL, Rendered: w.content.IsRendered(p.ID)}
		response.Header, response.Packed, response.Hash = w.content.Response(p.ID)
		pages, stored, bytes = append(pages, p), append(stored, response), bytes+visit.UnpackedSize(response.Packed)
	}
	batch, rest := waiting[:len(pages)], waiting[len(pages):]
	if w.db.Err() == nil {
		w.db.Fail(analyse(stored))
	}
	for i, former := range batch {
		doc := stored[i].Document
		if doc != nil {
			w.replaceAnalysis(pages[i], doc)
			continue
		}
		// A page whose body is damaged keeps what it had until it is fetched again.
		w.pages.Edit(former.Page, func(p *urlstate.Page) { p.Recheck = urlstate.RecheckRequested })
		w.pages.MarkChanged(former.Page)
		w.dups.Add(former.Page, &visit.Document{Fingerprint: former.Fingerprint, Sketch: former.Sketch})
	}
	return rest
}

// takeQueuedClasses dissolves the classes of the next pages in the queue, and returns their members.
func (w *Writer) takeQueuedClasses() (pages []dupserver.Former) {
	for len(pages) < reanalysisStep && w.db.Err() == nil {
		var (
			next    int64
			hasBody bool
		)
		if !w.db.Get(`SELECT page, body IS NOT NULL FROM _reanalysis LEFT JOIN _response USING (page) ORDER BY page LIMIT 1`, nil, &next, &hasBody) {
			break
		}
		members := w.dups.Dissolve(next)
		for _, member := range members {
			w.db.Exec(`DELETE FROM _reanalysis WHERE page = ?`, member.Page)
		}
		if hasBody { // it may have lost its content since it was queued
			pages = append(pages, members...)
		}
	}
	return pages
}

// replaceAnalysis gives a page, which has no class, a new analysis of the same
// body. That is no change of the page. It warns if the page loses its text, since
// no visit explains that.
func (w *Writer) replaceAnalysis(before *urlstate.Page, doc *visit.Document) {
	t := urlstate.Reanalyse(*before, w.frontier.Hosts.Site(before.URL), doc, w.rules())
	p := &t.Page
	w.frontier.Hosts.SetSite(p.URL, t.Site)
	if t.Withdrawn != "" {
		w.log.Warn("a stored page now reads as an error page, and loses its text; with dedup.soft_errors=false, its next visit brings it back",
			"url", p.URL, "reason", p.Reason)
		w.withdraw(before, t.Withdrawn)
		w.pages.Save(p, before)
		return
	}
	w.content.StoreReanalysed(p, before, doc)
	if before.Text != 0 && p.Text == 0 {
		w.log.Warn("no text is found any more in a stored page", "url", p.URL)
	}
	w.content.RestoreText(p.Text, doc)
	w.storeLinks(p, doc)
	w.noteSelectors(p, before, doc)
	w.pages.Save(p, before)
	w.pages.MarkChanged(p.ID)
	if w.dups.Add(p.ID, doc) && w.settings.Dedup.SoftErrors {
		w.frontier.CatchAlls.Suspect(p, nil)
	}
}
