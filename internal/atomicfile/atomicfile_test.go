package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

func text(content string, outcome error) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := io.WriteString(out, content)
		return errors.Join(err, outcome)
	}
}

// wantOnly checks a file's content, and that nothing lies beside it.
func wantOnly(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	expect.NoError(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	expect.NoError(t, err)
	if string(got) != want || len(entries) != 1 {
		t.Errorf("got %.20q among %v, want %q alone", got, entries, want)
	}
}

func TestWriteReplacesAFileOnlyIfAllWentWell(t *testing.T) {
	path, failure := filepath.Join(t.TempDir(), "file"), errors.New("failure")
	expect.NoError(t, Write(path, text("old", nil)))
	if err := Write(path, text(strings.Repeat("half", 1<<16), failure)); !errors.Is(err, failure) {
		t.Errorf("got %v, want the failure", err)
	}
	wantOnly(t, path, "old")
	expect.NoError(t, Write(path, text("new", nil)))
	wantOnly(t, path, "new")
}

func TestWriteFollowsALinkAndKeepsPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and permissions differ there")
	}
	path, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	expect.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	expect.NoError(t, os.Symlink(path, link))
	expect.NoError(t, Write(link, text("new", nil)))
	wantOnly(t, path, "new")
	info, err := os.Stat(path)
	expect.NoError(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions became %v", info.Mode())
	}
}

func TestWriteSaysWhyItCannot(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{dir: "it is a folder", filepath.Join(dir, "no", "file"): "its folder does not exist"} {
		if err := Write(path, text("", nil)); err == nil || err.Error() != "cannot write "+path+": "+want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyAbandonedDraftsAreSwept(t *testing.T) {
	dir := t.TempDir()
	for name, age := range map[string]time.Duration{
		".tiercel-OLD.part": time.Hour, ".tiercel-OLD.part-journal": time.Hour, ".tiercel-BUSY.part": time.Second, "mine.part": time.Hour,
	} {
		path, at := filepath.Join(dir, name), time.Now().Add(-age)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, at, at)); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(filepath.Join(dir, "out"), func(io.Writer) error { return nil }); err != nil {
		t.Fatal(err)
	}
	left, err := fs.Glob(os.DirFS(dir), "*")
	if want := []string{".tiercel-BUSY.part", "mine.part", "out"}; err != nil || !slices.Equal(left, want) {
		t.Errorf("left %q, want %q (%v)", left, want, err)
	}
}

func TestAnAbandonedFolderOfDraftsIsSwept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "map.xml")
	drafts, err := MakeDraftFolder(path)
	expect.NoError(t, err)
	expect.NoError(t, Write(filepath.Join(drafts, "map-1.xml"), text("part", nil)))
	expect.NoError(t, os.Chtimes(drafts, time.Time{}, time.Now().Add(-time.Hour)))
	expect.NoError(t, Write(path, text("whole", nil)))
	wantOnly(t, path, "whole")
}
