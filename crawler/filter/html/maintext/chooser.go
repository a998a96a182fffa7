// Package maintext chooses the blocks of a page that are its main content.
//
// It takes three steps. Rules find the headline and the densest text
// (rules.go). A trained model then scores each block, with the rules' choice as
// one feature among many (features.go, context.go). Last, whatever must never
// be lost, such as a warning, a price or an answer, is kept whatever its score (guarantees.go).
package maintext

import (
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// A Chooser chooses the main content of one page after another, and reuses its buffers.
type Chooser struct {
	outline
	describer describer
	beliefs   beliefs
	keeper    keeper
	rounds    [][]guarantee
	scores    []int32
	chances   []float32
	// firstStageColumns is where the features of the later stages start.
	firstStageColumns int

	method method
	sel    selection
	ruled  []bool // the blocks that the rules alone would keep
	sketch sketchBuffers
}

// NewChooser returns a Chooser whose rules know the given words.
func NewChooser(words *Words) *Chooser {
	return &Chooser{outline: outline{words: words}, rounds: guarantees()}
}

// Choose finds a page's main content.
func (c *Chooser) Choose(page *layout.Page, title string, model *Model) {
	c.Prepare(page, title)
	if c.NeedsModel() {
		c.Describe(model.Vocabulary)
		for i, trees := range model.Stages {
			if i > 0 {
				c.DescribeContext()
			}
			c.Score(trees)
		}
	} else {
		c.describer.scoreGenres(model.Vocabulary)
	}
	c.Decide()
	for i := page.Structured; i < len(c.kept); i++ {
		c.kept[i] = true // No rule can tell what such a block is, and in doubt text is kept.
	}
}

// ChooseAll takes all of a page for its main content.
func (c *Chooser) ChooseAll(page *layout.Page, title string) {
	c.reset(page)
	c.method, c.sel = byMarkup, c.chooseAll(c.findHeadline(title))
	c.ruled = append(c.ruled[:0], c.kept...)
}

// Kept says of each block whether it is main content. It is valid until the next page.
func (c *Chooser) Kept() []bool { return c.kept }

// Headline returns the text of the heading that names the page, if there is one.
func (c *Chooser) Headline() []byte {
	if c.sel.headline == 0 {
		return nil
	}
	return c.NodeText(c.sel.headline)
}

// Brief returns the blocks that are the page's own, without what may be its
// template's small print, unless they have more than maxProse bytes of prose.
func (c *Chooser) Brief(maxProse int32) (blocks []int32, isBrief bool) {
	last := c.sel.last
	if c.sel.region != 0 {
		last = c.nodes[c.sel.region].Last
	}
	if c.proseIn(c.sel.first, last) > maxProse {
		return nil, false
	}
	for i := c.sel.first; i < last; i++ {
		if c.ruled[i] {
			blocks = append(blocks, i)
		}
	}
	return blocks, true
}

// The steps of Choose follow. They are exported for training, which takes them one at a time.

// Prepare applies the rules.
func (c *Chooser) Prepare(page *layout.Page, title string) {
	c.reset(page)
	c.sel = c.choose(title)
	c.ruled = append(c.ruled[:0], c.kept...)
	d := &c.describer
	d.outline, d.sel = &c.outline, c.sel
	d.readHints(page.Tree(), title, c.words)
	c.method = c.methodFor()
	if c.method == byScore {
		d.findFacts(&c.outline)
		d.sumBlocks()
		d.countTextClasses()
	}
}

// NeedsModel reports whether the model has a say on the page.
func (c *Chooser) NeedsModel() bool { return c.method == byScore && c.hasStyledBlock() }

// PageTokens returns the tokens by which the page is or is not of a genre.
func (c *Chooser) PageTokens(genre Genre) []Token {
	return appendForGenre(nil, c.describer.appendPageWords(nil), genre)
}

// Describe works out the features of the first stage, and returns a table and the number of its columns.
func (c *Chooser) Describe(v *Vocabulary) (*boost.Table, int) {
	c.describer.describe(v)
	c.firstStageColumns, c.scores = c.describer.columns, resized(c.scores, boost.Padded(len(c.Blocks)))
	return &c.describer.table, c.describer.columns
}

// DescribeContext adds the features of a later stage, and returns what Describe does.
func (c *Chooser) DescribeContext() (*boost.Table, int) {
	c.describer.describeContext(&c.beliefs, c.scores, c.firstStageColumns)
	return &c.describer.table, c.describer.columns
}

// Score adds the scores of one stage, and returns those of all blocks so far.
func (c *Chooser) Score(trees []boost.Tree) []int32 {
	boost.AddScores(c.scores, trees, &c.describer.table)
	return c.scores
}

// Decide settles which blocks are kept.
func (c *Chooser) Decide() {
	switch c.method {
	case byMarkup:
		c.keepManual()
	case byRulesAlone:
		c.keepDeclared()
	case byScore:
		c.keepDeclared()
		c.keepByScore()
		c.describer.addLikelyKinds()
		k := &c.keeper
		k.describer, k.ruled, k.chances = &c.describer, c.ruled, c.chances
		k.apply(c.rounds)
	}
}

// isStyled reports whether the model had a say on the start of the page's text.
func (c *Chooser) isStyled() bool {
	return c.method == byScore && int(c.sel.body) < len(c.Blocks) && !c.describer.isPlain(c.Blocks[c.sel.body].Node)
}
