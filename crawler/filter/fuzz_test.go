package filter

import (
	"archive/zip"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

// checkReads fails unless a file gives an error or clean content.
func checkReads(t *testing.T, name, body string) {
	t.Helper()
	content, err := tryRead(t, name, body)
	if err != nil || !content.IsFile {
		return
	}
	isControl := func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' }
	if all := content.Title + content.Text; !utf8.ValidString(all) || strings.ContainsFunc(all, isControl) {
		t.Errorf("the title or text is not clean: %q", all)
	}
	if content.Fingerprint == 0 && content.Note == "" {
		t.Error("it has neither text nor a reason")
	}
	var joined strings.Builder
	for _, part := range content.Document.Parts(document.MarkdownOptions{}) {
		joined.WriteString(part.Markdown)
	}
	if whole := content.Document.Markdown(document.MarkdownOptions{}); joined.String() != whole {
		t.Errorf("the parts %q are not the Markdown %q", joined.String(), whole)
	}
}

// mutate drops, repeats and moves pieces of a text, and changes its numbers. It cuts before the given mark.
func mutate(text, mark string, random *rand.Rand) string {
	pieces := strings.Split(text, mark)
	for range 1 + random.IntN(6) {
		i, j := random.IntN(len(pieces)), random.IntN(len(pieces))
		switch random.IntN(4) {
		case 0:
			pieces[i] = pieces[j]
		case 1:
			pieces = slices.Insert(pieces, i, pieces[j:min(j+8, len(pieces))]...)
		case 2:
			pieces[i], pieces[j] = pieces[j], pieces[i]
		default:
			pieces[i] = strings.NewReplacer("0", "-1", "1", "2000000000", "2", "").Replace(pieces[i])
		}
	}
	return strings.Join(pieces, mark)
}

// FuzzOffice damages the XML within a file, since damage to the archive seldom gets past its checksums.
func FuzzOffice(f *testing.F) {
	var files []map[string]string
	for _, name := range []string{"manual.docx", "manual.odt", "talk.pptx", "prices.xlsx"} {
		data := fixture(f, name)
		archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
		if err != nil {
			f.Fatal(err)
		}
		parts := map[string]string{}
		for _, file := range archive.File {
			part, _ := file.Open() // the fixtures are sound
			content, _ := io.ReadAll(part)
			parts[file.Name] = string(content)
		}
		files = append(files, parts)
	}
	for seed := range uint64(120) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		parts := maps.Clone(files[seed%uint64(len(files))])
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			if !strings.HasSuffix(name, ".rels") && random.IntN(2) == 0 {
				parts[name] = mutate(parts[name], "<", random) + strings.Repeat("</end>", 20)
			}
		}
		checkReads(t, "a.docx", zipOf(parts))
	})
}

func FuzzText(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range []string{
		"---\ntitle: A\n---\n# One *two* \n > - [a](b 'c') ~~d~~ \n\n | a | b | \n|--|--|\n| 1 | ![i](j) |\n\n<div> x </div>\n\n 1. [x] `y` \n\n[r]: /u \n```go\n z \n```\n",
		`{ "a": [ 1, 2.0, { "b": null } ], "c": "\u0001 d" } [ ]`,
		`<?xml version="1.0"?> <a b="1"> text <c/> <![CDATA[ <d> ]]> &amp; </a>`,
		"sep=; \n a; b; \"c \n d\" \r\n 1; 2, 0 \t 3 \n",
	} {
		for range 40 {
			f.Add(mutate(sample, " ", random))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if response("a.md", "", text).Format() == PDF {
			t.Skip("PDFium is not ours to fuzz")
		}
		for _, name := range []string{"a.md", "a.json", "a.xml", "a.csv"} {
			checkReads(t, name, text)
		}
	})
}
