// Package golden compares what is made of each HTML page in a folder with the Markdown file beside it.
package golden

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A Page is the input of a golden pair.
type Page struct {
	Path   string
	Source []byte
}

// ExpectedPath returns the file that has the page's expected Markdown.
func (p Page) ExpectedPath() string { return strings.TrimSuffix(p.Path, ".html") + ".md" }

// Pages returns the pages whose paths match a pattern of filepath.Glob. It fails the test if there are none.
func Pages(t *testing.T, pattern string) []Page {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no page matches %s: %v", pattern, err)
	}
	pages := make([]Page, len(paths))
	for i, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[i] = Page{filepath.ToSlash(path), source}
	}
	return pages
}

// Expected returns the page's expected Markdown.
func (p Page) Expected(t *testing.T) string {
	t.Helper()
	expected, err := os.ReadFile(p.ExpectedPath())
	if err != nil {
		t.Fatalf("%v; `make golden` writes it", err)
	}
	return string(expected)
}

// Check fails the test unless got is the expected Markdown. With update, it makes it so.
func (p Page) Check(t *testing.T, got string, update bool) {
	t.Helper()
	if update {
		if err := os.WriteFile(p.ExpectedPath(), []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	diff := cmp.Diff(strings.Split(p.Expected(t), "\n"), strings.Split(got, "\n"))
	if diff != "" {
		t.Errorf("%s is read differently (-want +got). If that is meant, run `make golden`.\n%s", p.Path, diff)
	}
}
