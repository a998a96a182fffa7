// Package officetest writes small office files for tests, and reads them back.
package officetest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// Parts are the contents of a file, by their names.
type Parts map[string]string

// Zip returns the file.
func (p Parts) Zip() string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name}) // writing to memory cannot fail
		_, _ = part.Write([]byte(p[name]))
	}
	_ = archive.Close()
	return packed.String()
}

// Relations lists targets, each as its id, which is also its kind, and its name. A URL is external.
func Relations(pairs ...string) string {
	var list strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		mode := "Internal"
		if strings.Contains(pair[1], "://") {
			mode = "External"
		}
		fmt.Fprintf(&list, `<Relationship Id=%q Type="http://a.test/%[1]s" Target=%q TargetMode=%q/>`, pair[0], pair[1], mode)
	}
	return "<Relationships>" + list.String() + "</Relationships>"
}

// Package returns a file in Microsoft's formats. Its main part refers to each of
// the others, which lie beside it, by that one's name without its ending.
func Package(main, content string, others Parts) Parts {
	folder, name := path.Split(main)
	parts := Parts{"_rels/.rels": Relations("officeDocument", "/"+main), main: content}
	var pairs []string
	for _, other := range slices.Sorted(maps.Keys(others)) {
		parts[folder+other] = others[other]
		pairs = append(pairs, strings.TrimSuffix(other, path.Ext(other)), other)
	}
	parts[folder+"_rels/"+name+".rels"] = Relations(pairs...)
	return parts
}

// Word returns a Word file. Its elements need no prefixes.
func Word(body string, others Parts) Parts {
	return Package("word/document.xml", "<document><body>"+body+"</body></document>", others)
}

// A Case is a file, and what a reader should make of it.
type Case struct {
	Name     string
	File     Parts
	Markdown string
	Unread   string // a part of the reason, or "" if all is read
}

// Check reads each case's file.
func Check(t *testing.T, read func(*office.Archive) (*document.Document, error), cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			archive, err := office.Open(t.Context(), []byte(c.File.Zip()))
			if err != nil {
				t.Fatal(err)
			}
			doc, err := read(archive)
			if err != nil {
				t.Fatal(err)
			}
			got := strings.TrimSpace(doc.Markdown(document.MarkdownOptions{URL: "http://a.test/docs/file"}))
			if got != c.Markdown {
				t.Errorf("got  %q\nwant %q", got, c.Markdown)
			}
			reason := archive.Unread()
			if (reason == "") != (c.Unread == "") || !strings.Contains(reason, c.Unread) {
				t.Errorf("got the reason %q, want %q", reason, c.Unread)
			}
		})
	}
}
