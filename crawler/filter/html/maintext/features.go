package maintext

import (
	"bytes"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// groupLevels is how many of the groups around a block describe it.
const groupLevels = 4

// A describer turns each block into the features that the trees ask about.
// Changing any of them, or their order, calls for a new model.
type describer struct {
	*outline
	structure
	hints
	wordScores  wordScores
	genres      [NumGenres]int32 // what the vocabulary says of each
	genreTokens []Token
	sel         selection // the rules' choice
	textClasses int32     // see countTextClasses

	table   boost.Table
	row     row
	columns int // how many are filled

	sizeBefore, proseBefore []int32 // for each block, the sum over those before it
	headingOf               []int32 // for each block, the last heading up to it, or -1
	styleOf                 []int32 // for each block, a slot that it shares with those on the same path
	styles                  []styleSums
	copyOf                  []int32 // for each block, a slot that it shares with those of the same text
	copies                  []copySums
}

type (
	styleSums struct{ blocks, size, linkBytes int32 }
	copySums  struct{ blocks, first int32 }
)

// MaxColumns is the room for features that a table needs.
const MaxColumns = 200

// describe fills the table with the features of the first stage.
func (d *describer) describe(v *Vocabulary) {
	d.wordScores.fill(d.Page, v)
	d.scoreGenres(v)
	d.inheritNames(d.outline, d.wordScores.nodes)
	d.table.Reset(len(d.Blocks), MaxColumns)
	d.columns = 0
	d.addColumns(func(i int32) {
		d.describeText(i)
		d.describeAncestry(i)
		d.describeGroups(i)
		d.describePosition(i)
		d.describeNeighbours(i)
	})
	d.row.Row = d.table.Row(0, d.columns)
	d.describePage()
	for ; d.columns < d.row.Next(); d.columns++ { // What describes the page is the same for each block.
		column := d.table.Column(d.columns)
		for i := range column {
			column[i] = column[0]
		}
	}
}

// addColumns adds the features that a function puts into the row for each block.
func (d *describer) addColumns(describe func(block int32)) {
	for i := range d.Blocks {
		d.row.Row = d.table.Row(i, d.columns)
		describe(int32(i))
	}
	d.columns = d.row.Next()
}

func (d *describer) sumBlocks() {
	n := len(d.Blocks)
	d.sizeBefore, d.proseBefore, d.headingOf = resized(d.sizeBefore, n+1), resized(d.proseBefore, n+1), resized(d.headingOf, n)
	d.styleOf, d.styles = resized(d.styleOf, n), resized(d.styles, d.counter.reset(n))
	heading := int32(-1)
	for i := range d.Blocks {
		b := &d.Blocks[i]
		d.sizeBefore[i+1], d.proseBefore[i+1] = d.sizeBefore[i]+b.Text.Len(), d.proseBefore[i]
		if !d.nodes[b.Node].excluded {
			d.proseBefore[i+1] += b.Prose()
		}
		if dom.IsHeading(d.nodes[b.Node].Tag) && !b.IsLinks() {
			heading = int32(i)
		}
		d.headingOf[i], d.styleOf[i] = heading, d.counter.slot(d.nodeFacts[b.Node].path>>8)
		style := &d.styles[d.styleOf[i]]
		style.blocks, style.size, style.linkBytes = style.blocks+1, style.size+b.Text.Len(), style.linkBytes+b.LinkBytes
	}
	d.copyOf, d.copies = resized(d.copyOf, n), resized(d.copies, d.counter.reset(n))
	for i := range int32(n) {
		d.copyOf[i] = d.counter.slot(xxh3.Hash(d.BlockText(i)))
		same := &d.copies[d.copyOf[i]]
		same.blocks++
		if same.blocks == 1 {
			same.first = i
		}
	}
}

func (d *describer) describeText(i int32) {
	r, b, facts, text := &d.row, &d.Blocks[i], d.texts[i], d.BlockText(i)
	size := b.Text.Len()
	r.count(size)
	r.share(b.LinkBytes, size)
	r.share(b.StrongBytes, size)
	r.share(b.CodeBytes, size)
	r.count(b.Links)
	r.share(int32(facts.digits), int32(facts.sampled))
	r.share(int32(facts.capitals), int32(facts.sampled))
	r.count(int32(facts.stops))
	r.count(int32(facts.ending))
	r.flag(facts.hasPrice)
	r.score(d.wordScores.blocks[i])
	r.count(tagRank(d.nodes[b.Node].Tag))
	r.flag(d.isDescribed(text))
	r.flag(b.Inline&layout.Cloaked != 0)

	same, style := d.copies[d.copyOf[i]], d.styles[d.styleOf[i]]
	r.count(same.blocks)
	r.count(i - same.first)
	r.count(style.blocks)
	r.count(style.size / style.blocks)
	r.share(style.size, d.nodes[0].size)
	r.share(style.linkBytes, style.size)
}

// isDescribed reports whether the start of a text is also in the page's description of itself.
func (d *describer) isDescribed(text []byte) bool {
	return len(text) >= layout.SentenceBytes && bytes.Contains(d.descriptions, text[:layout.SentenceBytes*3/4])
}

func (d *describer) describeAncestry(i int32) {
	r, b := &d.row, &d.Blocks[i]
	p := &d.nodeFacts[b.Node]
	for _, role := range [...]layout.Role{
		layout.Boilerplate, layout.Menu, layout.Promotion, layout.Sidebar, layout.Comments | layout.Comment, layout.Control | layout.Field,
		layout.Main, layout.ArticleBody, layout.Contents, layout.Caption | layout.Credit, layout.Folded, layout.Cloaked,
		layout.Card, layout.Byline, layout.Purchase,
	} {
		r.flag(p.roles&role != 0)
	}
	for tag := range numTagSets {
		r.flag(p.tags>>tag&1 != 0)
	}
	r.count(p.depth)
	r.score(d.wordScores.nodes[b.Node])
	r.score(p.worstName)
	r.score(p.bestName)
	r.score(p.nearNames)
	r.flag(d.nodes[b.Node].excluded)
}

func (d *describer) describeGroups(i int32) {
	r, page := &d.row, &d.nodes[0]
	group := d.groupOf(d.outline, i)
	for range groupLevels {
		n, p := &d.nodes[group], &d.nodeFacts[group]
		r.count(n.size)
		r.count(n.size / max(n.NumBlocks(), 1))
		r.share(p.linkBytes, n.size)
		r.share(n.prose, page.prose)
		r.count(p.alike)
		r.score(d.wordScores.blocks[n.First])
		group = p.group
	}
	own := &d.nodeFacts[d.Blocks[i].Node]
	item, region := &d.nodes[own.item], &d.nodes[own.region]
	r.count(d.nodeFacts[own.item].alike)
	r.count(item.size)
	r.count(item.NumBlocks())
	r.count(item.Images)
	r.count(d.nodeFacts[own.item].prices)
	r.share(d.nodeFacts[own.item].linkBytes, item.size)
	r.share(d.nodes[item.Parent].size, page.size)
	r.count(i - item.First)
	r.share(region.size, page.size)
	r.share(d.nodeFacts[own.region].linkBytes, region.size)
	r.score(d.wordScores.blocks[region.First])
}

func (d *describer) describePosition(i int32) {
	r, sel, page, at := &d.row, d.sel, &d.nodes[0], d.Blocks[i].Node
	r.flag(d.kept[i])
	r.flag(d.Contains(sel.core, at))
	r.offset(i - sel.first)
	r.offset(i - sel.last)
	r.share(d.sizeBefore[i], page.size)
	r.share(d.proseBefore[i], d.proseBefore[len(d.Blocks)])
	r.count(d.proseBefore[len(d.Blocks)] - d.proseBefore[i+1])

	headline := d.nodes[sel.headline].First
	r.offset(i - headline)
	r.offset(d.proseBefore[i] - d.proseBefore[headline])
	for _, other := range [...]int32{sel.headline, sel.core} {
		common := at
		for !d.Contains(common, other) {
			common = d.nodeFacts[common].group
		}
		r.count(d.nodeFacts[at].depth - d.nodeFacts[common].depth)
		r.share(d.nodes[common].size, page.size)
	}
}

func (d *describer) describeNeighbours(i int32) {
	r, n := &d.row, int32(len(d.Blocks))
	for _, other := range [...]int32{max(i-1, 0), min(i+1, n-1)} {
		b := &d.Blocks[other]
		r.count(b.Text.Len())
		r.share(b.LinkBytes, b.Text.Len())
		r.count(tagRank(d.nodes[b.Node].Tag))
		r.score(d.wordScores.blocks[other])
	}
	const reach = 5
	r.count(d.proseBefore[i] - d.proseBefore[max(i-reach, 0)])
	r.count(d.proseBefore[min(i+1+reach, n)] - d.proseBefore[i+1])

	heading := max(d.headingOf[i], 0)
	r.count(i - heading)
	r.score(d.wordScores.blocks[heading])
	r.count(tagRank(d.nodeOf(heading).Tag))
}

func (d *describer) describePage() {
	r, page := &d.row, &d.nodes[0]
	for _, kind := range [...]pageKind{kindArticle, kindProduct, kindCollection, kindDiscussion} {
		r.flag(d.kind&kind != 0)
	}
	// Coarse steps keep the trees from learning single pages by heart.
	coarse := func(n int32) { r.count(int32(bits.Len32(uint32(n)))) }
	chosen := d.proseBefore[d.sel.last] - d.proseBefore[d.sel.first]
	coarse(page.prose)
	coarse(chosen)
	coarse(d.nodeFacts[0].prices)
	r.count(int32(8 * int64(chosen) / int64(page.prose+1)))
	r.flag(d.sel.headline != 0)
	r.flag(d.main != 0)
	r.flag(d.nearHeadline(layout.Byline))
	r.flag(d.nearHeadline(layout.Price | layout.Purchase))

	var inSeries, priced int32
	for i, b := range d.Blocks {
		item := d.nodeFacts[b.Node].item
		if item != 0 && !d.nodes[b.Node].excluded && d.nodeFacts[item].linkBytes > 0 {
			inSeries += b.Text.Len()
			if d.texts[i].hasPrice {
				priced++
			}
		}
	}
	r.count(int32(8 * int64(inSeries) / int64(page.prose+page.links+1)))
	coarse(priced)
	for _, score := range d.genres {
		r.score(score / (WeightUnit / 2) * (WeightUnit / 2))
	}
}

// scoreGenres asks the vocabulary what kind of page it is.
func (d *describer) scoreGenres(v *Vocabulary) {
	d.wordScores.tokens = d.appendPageWords(d.wordScores.tokens[:0])
	for genre := range NumGenres {
		d.genreTokens = appendForGenre(d.genreTokens[:0], d.wordScores.tokens, genre)
		d.genres[genre] = v.Score(d.genreTokens)
	}
}

// addLikelyKinds takes the page for a thread or a listing if the vocabulary does, though it does not declare it.
func (d *describer) addLikelyKinds() {
	if d.genres[Forum] > 0 {
		d.kind |= kindDiscussion
	}
	if d.genres[Listing] > 0 {
		d.kind |= kindCollection
	}
}

// isDeclaredStory reports whether the page's metadata or its byline says that it is an article.
func (d *describer) isDeclaredStory() bool {
	return d.kind&kindCollection == 0 && (d.kind&kindArticle != 0 || d.nearHeadline(layout.Byline))
}

// rolesOf returns the roles of the elements around and within a block.
func (d *describer) rolesOf(block int32) layout.Role {
	return d.nodeFacts[d.Blocks[block].Node].roles | d.Blocks[block].Inline
}

// nearHeadline reports whether a block close to the headline, and not in a card, has one of the roles.
func (d *describer) nearHeadline(roles layout.Role) bool {
	const before, after = 3, 8
	headline := &d.nodes[d.sel.headline]
	for i := max(headline.First-before, 0); d.sel.headline != 0 && i < min(headline.Last+after, int32(len(d.Blocks))); i++ {
		if d.rolesOf(i)&roles != 0 && d.Contains(d.nodeFacts[d.Blocks[i].Node].item, d.sel.headline) {
			return true
		}
	}
	return false
}
