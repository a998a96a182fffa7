package html_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/tiercel-crawler/tiercel/dedup"
)

// readPair returns the two pages that a file in testdata/pairs stands for. [[this|that]] is where they
// differ, {{words N}} is a text that they share, and {{links N TOPIC}} is a list of links.
func readPair(t *testing.T, path string) (a, b string) {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	filler, choice := regexp.MustCompile(`\{\{(words|links) (\d+) ?(\w*)\}\}`), regexp.MustCompile(`(?s)\[\[(.*?)\|(.*?)\]\]`)
	filled := filler.ReplaceAllStringFunc(string(source), func(placeholder string) string {
		parts := filler.FindStringSubmatch(placeholder)
		count, _ := strconv.Atoi(parts[2])
		if parts[1] == "links" {
			return linkList(parts[3], count)
		}
		return paragraphs("shared", count)
	})
	return choice.ReplaceAllString(filled, "$1"), choice.ReplaceAllString(filled, "$2")
}

// Each pair is alike enough to be merged, and its folder names the one sign that parts it.
func TestEachSignPartsItsPairsAlone(t *testing.T) {
	for folder, want := range map[string][]dedup.Sign{
		"names-of-a-series":   {dedup.NamesOfASeries},
		"other-name-and-text": {dedup.OtherNameAndText},
		"own-openings":        {dedup.OwnOpenings},
		"own-items":           {dedup.OwnItems},
		"own-details":         {dedup.OwnDetails},
		"own-fields":          {dedup.OwnFields},
		"own-pictures":        {dedup.OwnPictures},
		"own-surroundings":    {dedup.OwnSurroundings},
		"none":                nil,
	} {
		paths, err := filepath.Glob(filepath.Join("testdata", "pairs", folder, "*.html"))
		if err != nil || len(paths) == 0 {
			t.Fatalf("%s has no pairs: %v", folder, err)
		}
		for _, path := range paths {
			first, second := readPair(t, path)
			a, b := read(t, first).Sketch, read(t, second).Sketch
			if got := dedup.Resemblance(a, b); got < nearThreshold {
				t.Errorf("%s: the texts are only %.2f alike", path, got)
			}
			if got := dedup.Signs(a, b); !slices.Equal(got, want) || !slices.Equal(dedup.Signs(b, a), want) {
				t.Errorf("%s: got the signs %q, want %q", path, got, want)
			}
		}
	}
}

func TestFingerprintCoversWhatWordsDoNotShow(t *testing.T) {
	for name, c := range map[string]struct {
		a, b    string
		isExact bool
	}{
		"the borders of cells": {a: "<table><tr><th>Pieces<th>Price<tr><td>1<td>23</table>", b: "<table><tr><th>Pieces<th>Price<tr><td>12<td>3</table>"},
		"the column of a tick": {
			a: "<table><tr><th>Plan<th>Free<th>Team<tr><td>Export<td>x<td></table>", b: "<table><tr><th>Plan<th>Free<th>Team<tr><td>Export<td><td>x</table>",
		},
		"how a cell is typed": {
			a: "<table><tr><td>caf\u00e9 10 kg<td>2<tr><td>tea<td>3</table>", b: "<table><tr><td>cafe\u0301 10\u00a0kg<td>2<tr><td>tea<td>3</table>", isExact: true,
		},
		"how code is indented": {a: "<pre>if a:\n    if b:\n        run()</pre>", b: "<pre>if a:\n\tif b:\n\t\trun()</pre>", isExact: true},
		"a picture":            {a: `<img src="/a.jpg" width=900>`, b: `<img src="/b.jpg" width=900>`},
		"a video":              {a: `<video src="/a.mp4"></video>`, b: `<video src="/b.mp4"></video>`},
		"a picture's place":    {a: `<img src="/en/a.jpg?v=1" width=900>`, b: `<img src="https://cdn.test/a.jpg" width=900>`, isExact: true},
	} {
		fingerprint := func(markup string) dedup.Fingerprint {
			return read(t, "<main>"+h1("Offer")+paragraphs("offer", 100)+markup+paragraphs("more", 100)+"</main>").Fingerprint
		}
		if got := fingerprint(c.a) == fingerprint(c.b); got != c.isExact {
			t.Errorf("%s: the pages are exact copies: %t", name, got)
		}
	}
}
