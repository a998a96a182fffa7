package storage

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// reopen stands for a new process with other settings.
func (b *testCrawl) reopen(settings ...string) {
	b.tb.Helper()
	loaded, err := config.Load(config.Source{Set: believingAll(settings)})
	noError(b.tb, err)
	noError(b.tb, b.Close())
	b.Writer, err = NewWriter(b.tb.Context(), b.db.Path(), loaded)
	noError(b.tb, err)
}

// pairedCrawl has pages that are copies in pairs. Its analyser reads each a little differently.
func pairedCrawl(t *testing.T, pages int) (b *testCrawl, analyse func([]visit.Stored) error) {
	t.Helper()
	urls := pageURLs(pages)
	b = newTestCrawl(t, urls, "content.exclude=[aside]")
	noError(t, b.Reconfigure(b.settings))
	var visits []*visit.Visit
	reread := map[string]*visit.Document{}
	for i, url := range urls {
		visits = append(visits, textVisit(t, url, testweb.Prose(i/2, 20)))
		reread[url] = textVisit(t, url, "Reread. "+testweb.Prose(fmt.Sprint("new", i/2), 20)).Document
	}
	b.record(visits...)
	return b, func(batch []visit.Stored) error {
		for i := range batch {
			batch[i].Document = reread[batch[i].URL]
		}
		return nil
	}
}

// resume returns how many pages were waiting.
func (b *testCrawl) resume(analyse func([]visit.Stored) error) (waiting int) {
	b.tb.Helper()
	noError(b.tb, b.ResumeAnalysis(b.tb.Context(), func(pages int, settings *config.Config) (func([]visit.Stored) error, error) {
		if waiting = pages; fmt.Sprint(settings.Content.Exclude) != "[aside]" {
			b.tb.Errorf("the pages are to be read without %v", settings.Content.Exclude)
		}
		return analyse, nil
	}))
	return waiting
}

// wantRereadOnce checks that each document has its new text, and that the log shows nothing else.
func (b *testCrawl) wantRereadOnce(canonicals map[string]string) {
	b.tb.Helper()
	b.wantSound()
	if diff := cmp.Diff(canonicals, b.canonicals()); diff != "" {
		b.tb.Errorf("canonicals (-before +after):\n%s", diff)
	}
	documents := int64(len(canonicals) / 2)
	for query, want := range map[string]int64{
		`SELECT count(*) FROM documents WHERE text LIKE 'Reread.%'`:                     documents,
		`SELECT count(*) FROM changes WHERE kind = 'changed'`:                           documents,
		`SELECT count(*) FROM changes WHERE kind <> 'changed'`:                          documents,
		`SELECT count(*) FROM pages WHERE change_count > 0 OR last_changed IS NOT NULL`: 0,
		`SELECT count(*) FROM elections`:                                                0,
	} {
		if got := b.db.Int(query); got != want {
			b.tb.Errorf("%s: got %d, want %d", query, got, want)
		}
	}
}

func TestAnInterruptedRebuildIsSoundAndGoesOn(t *testing.T) {
	t.Parallel()
	const left = 20
	b, analyse := pairedCrawl(t, reanalysisStep+left)
	canonicals := b.canonicals()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := b.Rebuild(ctx, func(batch []visit.Stored) error {
		cancel()
		return analyse(batch)
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("Rebuild returned %v", err)
	}
	b.wantSound()

	b.reopen()
	if got := b.resume(analyse); got != left {
		t.Errorf("%d pages were left, want %d", got, left)
	}
	b.wantRereadOnce(canonicals)
}

func TestARebuildHoldsFewLargeBodiesAtATime(t *testing.T) {
	t.Parallel()
	urls := pageURLs(5)
	b := newTestCrawl(t, urls)
	packer, err := visit.NewPacker()
	noError(t, err)
	for _, url := range urls {
		v := textVisit(t, url, testweb.Prose(url, 20))
		v.Body.Packed = packer.Pack(make([]byte, reanalysisBatchBytes/2))
		b.record(v)
	}
	var batches []int
	_, err = b.Rebuild(t.Context(), func(batch []visit.Stored) error {
		batches = append(batches, len(batch))
		return nil
	})
	noError(t, err)
	if fmt.Sprint(batches) != "[2 2 1]" {
		t.Errorf("the batches have %v pages", batches)
	}
}

func TestPagesReadByAnotherReleaseAreAnalysedAgainOnce(t *testing.T) {
	t.Parallel()
	b, analyse := pairedCrawl(t, 10)
	canonicals := b.canonicals()
	metaAnalysis.Store(b.db, visit.AnalysisVersion-1)
	for _, want := range []int{10, 0} {
		b.reopen()
		if got := b.resume(analyse); got != want {
			t.Errorf("%d pages were waiting, want %d", got, want)
		}
	}
	b.wantRereadOnce(canonicals)
}

func TestReanalysisNamesEachPageThatLosesItsText(t *testing.T) {
	t.Parallel()
	b, analyse := pairedCrawl(t, 6)
	urls := pageURLs(6)
	var log strings.Builder
	b.Supervise(t.Context(), slog.New(slog.NewTextHandler(&log, nil)))
	metaAnalysis.Store(b.db, visit.AnalysisVersion-1)
	b.resume(func(batch []visit.Stored) error {
		err := analyse(batch)
		for i := range batch {
			switch doc := batch[i].Document; batch[i].URL {
			case urls[0]:
				doc.Symptom, doc.Note = visit.Gone, "it says that it is not found"
			case urls[2]:
				batch[i].Document = &visit.Document{}
			}
		}
		return err
	})
	b.wantSound()
	warnings := strings.Split(strings.TrimSpace(log.String()), "\n")
	if len(warnings) != 2 || !strings.Contains(warnings[0], urls[0]+` reason="it says that it is not found"`) || !strings.HasSuffix(warnings[1], urls[2]) {
		t.Errorf("want a warning of %s and one of %s, got:\n%s", urls[0], urls[2], &log)
	}
}
