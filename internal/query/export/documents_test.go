package export

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/query/changelog"
	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestAllFormatsGiveTheSameMarkdown(t *testing.T) {
	f := newFixture(t)
	f.Set("/", testweb.Page{Title: "Manual", Text: testweb.Prose(1, 80) + `<h2 id="more">More</h2><p>` + testweb.Prose(2, 80) +
		` See <a href="/away">the rest</a>. <img src="/plan.png" alt="Plan">`})
	f.crawl()
	type line struct {
		ID                           any
		Markdown, Hash, Path, Anchor string
		Chunks                       []struct{ ID any }
	}
	for _, f.Style = range []corpus.Style{{}, {OmitLinks: true}, {OmitImages: true}} {
		var documents, chunks, changes strings.Builder
		_, err := f.WithMarkdown(t.Context(), &documents, corpus.Documents, JSONLines)
		expect.NoError(t, err)
		_, err = f.Chunks(t.Context(), &chunks, corpus.Documents, 300)
		expect.NoError(t, err)
		_, err = f.Changes(t.Context(), &changes, changelog.Read(t.Context(), f.DB, changelog.Position{}), ChangeFormat{Layout: JSONLines, Content: true, ChunkSize: 300})
		expect.NoError(t, err)
		root := t.TempDir()
		f.markdown(root, corpus.Documents)

		want, change := decodeLines[line](t, documents.String())[0], decodeLines[line](t, changes.String())[0]
		wantEqual(t, [2]bool{strings.Contains(want.Markdown, "/away"), strings.Contains(want.Markdown, "Plan")}, [2]bool{!f.Style.OmitLinks, !f.Style.OmitImages})
		wantEqual(t, [2]string{change.Markdown, change.Hash}, [2]string{want.Markdown, corpus.Hash(want.Markdown)})
		_, file, _ := strings.Cut(readFile(t, filepath.Join(root, change.Path)), "\n---\n\n")
		wantEqual(t, strings.TrimSpace(file), strings.TrimSpace(want.Markdown))
		var joined, anchor string
		for i, c := range decodeLines[line](t, chunks.String()) {
			joined, anchor = joined+c.Markdown, c.Anchor
			wantEqual(t, c.ID, change.Chunks[i].ID)
		}
		wantEqual(t, [2]string{joined, anchor}, [2]string{want.Markdown, "more"})
	}
}

func TestADocumentThatIsGoneHasOnlyItsPath(t *testing.T) {
	f := crawled(t)
	f.Set("/a", testweb.Reply{Status: 410})
	f.crawl()
	var out strings.Builder
	_, err := f.Changes(t.Context(), &out, changelog.Read(t.Context(), f.DB, changelog.Position{}), ChangeFormat{Layout: JSONLines, Content: true, ChunkSize: 300})
	expect.NoError(t, err)
	want := `"title":null,"text":null,"markdown":null,"hash":null,"path":"` + filepath.ToSlash(fileName(f.URL("/a"))) + `","chunks":[],"copy_of":null,"previous_url":null}`
	wantEqual(t, strings.Count(out.String(), want), 2) // as it was added, and as it was removed
}
