package storage

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestBackupIsSoundWhileACrawlWrites(t *testing.T) {
	random, urls, dir := rand.New(rand.NewPCG(1, 0)), pageURLs(8), t.TempDir()
	b := newTestCrawl(t, pageURLs(9))
	b.record(titledVisit(t, pageURLs(9)[8], "w0title0", "w0text9 stays as it is"))
	b.wantIndexOfViews()
	for i := range 3 {
		path, done := filepath.Join(dir, strconv.Itoa(i)), make(chan error, 1)
		fetches := b.db.Int(`SELECT count(*) FROM _fetch_log`)
		go func() { done <- b.reader.Backup(t.Context(), path) }()
		for len(done) == 0 {
			b.record(randomVisit(t, random, urls), randomVisit(t, random, urls))
		}
		noError(t, <-done)

		w, err := NewWriter(t.Context(), path, b.settings)
		noError(t, err)
		db, err := Open(t.Context(), path)
		noError(t, err)
		copied := &testCrawl{t, w, db}
		copied.wantSound()
		copied.wantIndexOfViews()
		if got := copied.db.Int(`SELECT count(*) FROM _fetch_log`); got < fetches {
			t.Errorf("the copy has %d of the %d fetches before it", got, fetches)
		}
		noError(t, errors.Join(db.Close(), w.Close()))
	}
}

func TestFailedBackupLeavesTheOldFile(t *testing.T) {
	b, dir := newTestCrawl(t, pageURLs(1)), t.TempDir()
	path := filepath.Join(dir, "copy.db")
	noError(t, os.WriteFile(path, []byte("old"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := b.reader.Backup(ctx, path); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); len(files) != 1 || string(content) != "old" {
		t.Errorf("got %.20q among %v", content, files)
	}
}

func TestBackupRefusesADatabaseInUse(t *testing.T) {
	b, other := newTestCrawl(t, pageURLs(1)), newTestCrawl(t, pageURLs(1))
	if err := b.reader.Backup(t.Context(), other.db.Path()); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("got %v, want a refusal", err)
	}
}
