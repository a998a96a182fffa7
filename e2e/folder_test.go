package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	database = "tiercel.db"
	noDelay  = "--delay=0s"
)

// folder is a user's working directory.
type folder struct {
	t      *testing.T
	binary string
	dir    string
	env    []string
}

// newFolder makes an empty folder, and the test a parallel one.
func newFolder(t *testing.T) *folder {
	t.Helper()
	f := &folder{t: t, binary: binary(t), dir: t.TempDir()}
	t.Parallel()
	// Loopback is never proxied, so this gets just the requests that would leave the machine.
	outside := testweb.NewSite(t)
	outside.SetFallback(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a request for %s, which is no site of this test", r.Host)
		w.WriteHeader(http.StatusForbidden)
	})
	f.env = append(os.Environ(), "HTTP_PROXY="+outside.URL(""), "HTTPS_PROXY="+outside.URL(""), "NO_PROXY=", "no_proxy=")
	return f
}

func (f *folder) command(args ...string) *exec.Cmd {
	cmd := exec.Command(f.binary, args...)
	cmd.Dir, cmd.Env = f.dir, f.env
	return cmd
}

func (f *folder) tiercel(args ...string) *process {
	f.t.Helper()
	return launch(f.t, f.command(args...))
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) has(name string) bool {
	_, err := os.Stat(f.path(name))
	return err == nil
}

func (f *folder) write(name, content string) {
	f.t.Helper()
	expect.NoError(f.t, os.WriteFile(f.path(name), []byte(content), 0o600))
}

// files returns the content of each file by its name.
func (f *folder) files() map[string]string {
	f.t.Helper()
	entries, err := os.ReadDir(f.dir)
	expect.NoError(f.t, err)
	files := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(f.path(entry.Name()))
		expect.NoError(f.t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

// staysAsItIs fails the test if the files are any different when it ends.
func (f *folder) staysAsItIs() {
	before := f.files()
	f.t.Cleanup(func() {
		if after := f.files(); !maps.Equal(before, after) {
			f.t.Errorf("something was written: the files were %v and are %v", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
		}
	})
}

// column returns the values that a query yields, or none if there is no crawl yet.
func (f *folder) column(query string) []string {
	f.t.Helper()
	db, err := storage.Open(f.t.Context(), f.path(database))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	expect.NoError(f.t, err)
	defer db.Close()
	var values []string
	for row, err := range db.Query(f.t.Context(), query) {
		expect.NoError(f.t, err)
		var value string
		expect.NoError(f.t, row.Scan(&value))
		values = append(values, value)
	}
	return values
}

// stored returns the URLs of the pages that have been fetched with success.
func (f *folder) stored() []string {
	f.t.Helper()
	return f.column(`SELECT url FROM pages WHERE state = 'ok' ORDER BY url`)
}

func (f *folder) wantStored(count int) {
	f.t.Helper()
	if got := len(f.stored()); got != count {
		f.t.Errorf("%d pages are stored, want %d", got, count)
	}
}

// newTree serves a binary tree of pages from /0 down. Every tenth page has the text of another.
func newTree(t *testing.T, pages int) *testweb.Site {
	t.Helper()
	site := testweb.NewSite(t)
	for i := range pages {
		site.Set("/"+strconv.Itoa(i), treePage(i, pages))
	}
	return site
}

func treePage(i, pages int) testweb.Page {
	topic := i
	if i%10 == 9 {
		topic = i / 2
	}
	page := testweb.Article(topic, "/0")
	for child := 2*i + 1; child <= 2*i+2 && child < pages; child++ {
		page.Links = append(page.Links, fmt.Sprint("/", child))
	}
	return page
}

// stall makes a path hang until the client leaves, and reports when a request hangs.
func stall(site *testweb.Site, path string) (reached func() bool) {
	before := len(site.Hits(path))
	site.Set(path, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	return func() bool { return len(site.Hits(path)) > before }
}
