//go:build unix

package e2e

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

func skipUnderNohup(t *testing.T) {
	t.Helper()
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("the program would inherit that SIGHUP is ignored")
	}
}

func TestOneSignalStopsCleanly(t *testing.T) {
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(stop.String(), func(t *testing.T) {
			if stop == syscall.SIGHUP {
				skipUnderNohup(t)
			}
			const pages = 7
			f, site := newFolder(t), newTree(t, pages)
			stalled := stall(site, "/6")
			crawl := f.tiercel("crawl", site.URL("/0"), noDelay)
			crawl.await("all but one page", func() bool { return stalled() && len(f.stored()) == pages-1 })
			crawl.signal(stop)
			crawl.exits(0, "stopping").prints("6 pages")
			if left := f.column(`SELECT url FROM pages WHERE state = 'queued'`); len(left) != 1 {
				t.Errorf("%v are queued, want the page that was in flight", left)
			}
			if files := f.files(); len(files) != 1 {
				t.Errorf("%d files are left, want the database alone", len(files))
			}

			site.Set("/6", treePage(6, pages))
			f.tiercel("crawl", noDelay).exits(0)
			f.wantStored(pages)
		})
	}
}

func TestAHangupLeavesNoDraft(t *testing.T) {
	skipUnderNohup(t)
	f, _ := newCrawledFolder(t)
	// These make a backup and an export last long enough to be interrupted.
	_, err := f.openSQLite(database).ExecContext(t.Context(), `
		CREATE VIEW endless AS WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
		CREATE TABLE ballast AS SELECT zeroblob(100) FROM endless LIMIT 500000`)
	expect.NoError(t, err)
	drafts := func() []string {
		names, err := filepath.Glob(f.path(".tiercel-*"))
		expect.NoError(t, err)
		return names
	}
	for _, line := range []string{"backup out", "export endless --format csv --out out"} {
		command := f.tiercel(strings.Fields(line)...)
		command.await("a draft", func() bool { return len(drafts()) > 0 })
		command.signal(syscall.SIGHUP)
		command.exits(1, "stopped before it was done")
		if len(drafts()) > 0 || f.has("out") {
			t.Errorf("%s has left its file, or the drafts %v", line, drafts())
		}
	}
}

func TestSecondInterruptQuitsAtOnce(t *testing.T) {
	f, site := newFolder(t), newTree(t, 3)
	f.tiercel("crawl", site.URL("/0"), noDelay, "--max-pages", "1").exits(0)

	// A crawl cannot stop cleanly while it waits for a lock.
	holder := f.openSQLite(database)
	tx, err := holder.BeginTx(t.Context(), nil)
	expect.NoError(t, err)
	_, err = tx.ExecContext(t.Context(), `CREATE TABLE held (x)`)
	expect.NoError(t, err)
	crawl := f.tiercel("crawl", noDelay)
	crawl.await("the crawl to begin", func() bool { return f.has(database + ".lock") })
	crawl.signal(os.Interrupt)
	crawl.awaitLog("Ctrl-C again")
	crawl.signal(os.Interrupt)
	crawl.exits(130)
	expect.NoError(t, tx.Rollback())

	f.tiercel("crawl", noDelay).exits(0)
	f.wantStored(3)
}

func TestConfigEditsApplyUnderWatch(t *testing.T) {
	const config = "tiercel.yaml"
	f, site := newFolder(t), newTree(t, 7)
	stores := func(count int) func() bool { return func() bool { return len(f.stored()) == count } }
	f.write(config, "scope: {max_depth: 0}\n")
	crawl := f.tiercel("crawl", site.URL("/0"), noDelay, "--watch")
	crawl.await("the seed", stores(1))

	f.write(config, "scope: {max_depth: 1}\n")
	crawl.await("an edit in place", stores(3))

	const complaint = config + ":1: unknown key"
	f.write(config, "scope: {max_dept: 2}\n")
	crawl.awaitLog(complaint)
	f.wantStored(3)

	// The file is as it was, so only the signal can have it read again.
	crawl.signal(syscall.SIGHUP)
	crawl.await("a reload", func() bool { return strings.Count(crawl.stderr.String(), complaint) == 2 })

	f.write("saved.yaml", "scope: {max_depth: 2}\ncontent: {exclude: [aside]}\n")
	expect.NoError(t, os.Rename(f.path("saved.yaml"), f.path(config)))
	crawl.await("an edit by rename", stores(7))

	crawl.signal(os.Interrupt)
	crawl.exits(0, "applied the new config: scope.max_depth", "need a restart: content.exclude")
}
