package maintext

import (
	"flag"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/testkit/golden"
)

var update = flag.Bool("update", false, "write the Markdown of the golden pages") //nolint:gochecknoglobals // test flags are parsed before any test runs

// A scripted reader takes the model's scores from the page, since a trained model makes
// a given mistake only by chance. The nearest data-model attribute around a block
// says "keep", "doubt" or "drop". Without one, the model drops the block.
type scripted struct {
	page    *layout.Page
	chooser *Chooser
}

func newScripted() scripted {
	return scripted{layout.NewPage(layout.NewNames()), NewChooser(NewWords())}
}

func (s scripted) read(t *testing.T, p golden.Page, rounds [][]guarantee) string {
	t.Helper()
	var tree dom.Tree
	if err := tree.Parse(t.Context(), p.Source, false); err != nil {
		t.Fatal(err)
	}
	s.page.Read(&tree, layout.Filter{})
	s.chooser.Prepare(s.page, slices.Collect(tree.Find(atom.Title))[0].Text())
	s.chooser.describer.textClasses = minStyledClasses
	s.chooser.Describe(new(Vocabulary))
	scores := s.chooser.Score(nil)
	for i, b := range s.page.Blocks {
		e := tree.At(s.page.Nodes[b.Node].Element)
		for !e.Has("data-model") && e != tree.Root() {
			e = e.Parent()
		}
		scores[i] = map[string]int32{"keep": 8, "doubt": -2, "drop": -8, "": -8}[e.Attr("data-model")] * boost.Unit
	}
	s.chooser.rounds = rounds
	s.chooser.Decide()
	return s.page.Document(s.chooser.Kept()).Markdown(document.MarkdownOptions{URL: "https://example.org/"}) + "\n"
}

func TestGoldenPages(t *testing.T) {
	s := newScripted()
	for _, p := range golden.Pages(t, "testdata/*.html") {
		p.Check(t, s.read(t, p, guarantees()), *update)
	}
}

func TestTheOrderWithinARoundDoesNotMatter(t *testing.T) {
	s, reversed := newScripted(), guarantees()
	for _, round := range reversed {
		slices.Reverse(round)
	}
	for _, p := range golden.Pages(t, "testdata/*.html") {
		p.Check(t, s.read(t, p, reversed), false)
	}
}

func TestEachGuaranteeHasAGoldenPage(t *testing.T) {
	s, pages := newScripted(), golden.Pages(t, "testdata/*.html")
	for r, round := range guarantees() {
		for i, off := range round {
			rounds := guarantees()
			rounds[r] = slices.Delete(rounds[r], i, i+1)
			if !slices.ContainsFunc(pages, func(p golden.Page) bool { return s.read(t, p, rounds) != p.Expected(t) }) {
				t.Errorf("no golden page needs %s", runtime.FuncForPC(reflect.ValueOf(off).Pointer()).Name())
			}
		}
	}
}
