//go:build unix

package e2e

import (
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

// reads runs each reading command on a crawl in which search finds a page by its title.
func (f *folder) reads(start func(args ...string) *exec.Cmd, word string) {
	f.t.Helper()
	for _, args := range [][]string{
		{"status"}, {"dupes"}, {"audit"}, {"check"}, {"export"}, {"changes", "--since=0"}, {"simulate"}, {"sql", "SELECT url FROM pages"},
	} {
		launch(f.t, start(args...)).exits(0)
	}
	launch(f.t, start("search", word)).exits(0).prints(" 1. ")
}

// asReader sets the modes of the folder and its files, and returns a way to run
// commands that respects them. Root would not, so then they run as nobody.
func (f *folder) asReader(folderMode, fileMode os.FileMode) func(args ...string) *exec.Cmd {
	f.t.Helper()
	for name := range f.files() {
		expect.NoError(f.t, os.Chmod(f.path(name), fileMode))
	}
	expect.NoError(f.t, os.Chmod(f.dir, folderMode))
	f.t.Cleanup(func() { expect.NoError(f.t, os.Chmod(f.dir, 0o700)) })
	for _, dir := range []string{filepath.Dir(f.dir), filepath.Dir(f.binary)} {
		expect.NoError(f.t, os.Chmod(dir, 0o755))
	}
	return func(args ...string) *exec.Cmd {
		const nobody = 65534
		cmd := f.command(args...)
		if os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return cmd
	}
}

// crawlTree stores a few pages, and returns a word that one of them has.
func (f *folder) crawlTree() (word string) {
	f.t.Helper()
	f.tiercel("crawl", newTree(f.t, 3).URL("/0"), noDelay).exits(0)
	return f.column(`SELECT title FROM documents`)[0]
}

func TestAReadOnlyCrawlIsReadAndLeftAsItIs(t *testing.T) {
	for name, modes := range map[string][2]os.FileMode{"folder": {0o555, 0o666}, "file": {0o777, 0o444}} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			word := f.crawlTree()
			start := f.asReader(modes[0], modes[1])
			f.staysAsItIs()
			f.reads(start, word)
			launch(t, start("crawl")).exits(1, "read-only")
		})
	}
}

func TestAKilledCrawlIsReadWholeInAReadOnlyFolder(t *testing.T) {
	f, site := newFolder(t), newTree(t, 3)
	stalled := stall(site, "/2")
	crawl := f.tiercel("crawl", site.URL("/0"), noDelay)
	crawl.await("two stored pages", func() bool { return stalled() && len(f.stored()) == 2 })
	crawl.kill()
	expect.NoError(t, os.Remove(f.path(database+"-shm"))) // as in a copy, for which only the log was taken along

	start := f.asReader(0o555, 0o444)
	f.staysAsItIs()
	launch(t, start("sql", "SELECT count(*) || ' pages' FROM documents")).exits(0).prints("2 pages")
	launch(t, start("search", "0")).exits(0)
}

func TestAReadOnlyCrawlOfAnEarlierFormatIsRead(t *testing.T) {
	f := newFolder(t)
	packed, err := os.Open(repository + "/storage/testdata/format1.db.gz")
	expect.NoError(t, err)
	defer packed.Close()
	unpacker, err := gzip.NewReader(packed)
	expect.NoError(t, err)
	content, err := io.ReadAll(unpacker)
	expect.NoError(t, err)
	f.write(database, string(content))

	start := f.asReader(0o555, 0o444)
	f.staysAsItIs()
	launch(t, start("search", "falcons")).exits(0).prints(" 1. ")
	launch(t, start("add", "http://a.test/new")).exits(1, "read-only")
	launch(t, start("remove", "http://a.test/")).exits(1, "read-only")
}

func TestACrawlOnAFullDiskIsRead(t *testing.T) {
	f := newFolder(t)
	word := f.crawlTree()
	f.reads(func(args ...string) *exec.Cmd {
		cmd := exec.Command("sh", append([]string{"-c", `ulimit -f 0 && exec "$@"`, "sh", f.binary}, args...)...)
		cmd.Dir, cmd.Env = f.dir, f.env
		return cmd
	}, word)
	f.tiercel("crawl", "--refresh", noDelay).exits(0)
}

func TestACrawlWaitsForAnotherProgramsLockAndCanBeStopped(t *testing.T) {
	f := newFolder(t)
	f.crawlTree()
	shell, err := f.openSQLite(database).Conn(t.Context())
	expect.NoError(t, err)
	defer shell.Close()
	run := func(statement string) {
		_, err := shell.ExecContext(t.Context(), statement)
		expect.NoError(t, err)
	}
	const waiting = "another program holds the write lock"

	run(`BEGIN IMMEDIATE`)
	stopped := f.tiercel("crawl", "--watch", noDelay)
	stopped.awaitLog(waiting)
	stopped.signal(syscall.SIGTERM)
	stopped.exits(0)

	patient := f.tiercel("crawl", "--refresh", noDelay)
	patient.awaitLog(waiting)
	run(`ROLLBACK`)
	patient.exits(0, "free again").prints("Fetched 3 pages")
}
