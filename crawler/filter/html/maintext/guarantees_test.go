package maintext

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// The scores are given, as a trained model makes this mistake only on rare markup.
func TestAnArticleOutlastsAModelThatPrefersItsFeed(t *testing.T) {
	const sentence = "The pier stays closed until the engineers have inspected its deck. "
	var source strings.Builder
	source.WriteString(`<div class="a b c d e f">`)
	for i := range 64 {
		fmt.Fprintf(&source, `<div class="teaser%d"><a href="/%d">Another story</a></div><aside>Summary: %s</aside>`, i, i, sentence)
	}
	source.WriteString("<div><h1>Pier closed</h1>" + strings.Repeat("<p>"+sentence+sentence, 6) + "</div>")
	var tree dom.Tree
	page, chooser := layout.NewPage(layout.NewNames()), NewChooser(NewWords())
	if err := tree.Parse(t.Context(), []byte(source.String()), false); err != nil {
		t.Fatal(err)
	}
	page.Read(&tree, layout.Filter{})
	if chooser.Prepare(page, "Pier closed"); !chooser.NeedsModel() {
		t.Fatal("the page is not one for the model")
	}
	chooser.Describe(TrainedModel().Vocabulary)
	scores := chooser.Score(nil)
	for i := range page.Blocks {
		if scores[i] = -8 * boost.Unit; strings.HasPrefix(string(page.BlockText(int32(i))), "Summary") {
			scores[i] = boost.Unit
		}
	}
	if chooser.Decide(); !chooser.Kept()[len(page.Blocks)-1] {
		t.Error("the article is lost")
	}
}
