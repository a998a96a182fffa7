package dedup

import "strings"

// A Sign shows that two pages of one template are about different things, however much text they share.
type Sign uint8

// The signs. Each has pairs of pages in crawler/filter/html/testdata/pairs that no other sign parts.
const (
	NamesOfASeries Sign = iota
	OtherNameAndText
	OwnOpenings
	OwnItems
	OwnDetails
	OwnFields
	OwnPictures
	OwnSurroundings
)

// signRule is a sign's test, and the words that can follow "because" for it.
type signRule struct {
	holds       func(*pair) bool
	description string
}

func signRules() []signRule {
	return []signRule{
		NamesOfASeries:   {(*pair).haveNamesOfASeries, "their names differ in part, as those of a series do"},
		OtherNameAndText: {(*pair).haveOtherNameAndText, "they have different names, and too little of the very same text for one to be a retitled copy"},
		OwnOpenings:      {(*pair).haveOwnOpenings, "each opens with words of its own"},
		OwnItems:         {(*pair).haveOwnItems, "they list different items"},
		OwnDetails:       {(*pair).haveOwnDetails, "each states a detail that the other does not, such as a price or a place"},
		OwnFields:        {(*pair).haveOwnFields, "the text in their fields differs, or what their few words link to"},
		OwnPictures:      {(*pair).haveOwnPictures, "they show different pictures"},
		OwnSurroundings:  {(*pair).haveOwnSurroundings, "what they share is less than half of each whole page"},
	}
}

// String describes the sign in words that can follow "because".
func (s Sign) String() string { return signRules()[s].description }

// partsVersions reports whether the sign also shows that a page has become another.
func (s Sign) partsVersions() bool {
	return s != OwnDetails && s != OwnPictures && s != OwnSurroundings
}

// Signs returns all that hold for two pages. None holds for pages of different templates.
func Signs(a, b Sketch) (signs []Sign) {
	p, ok := pairOf(a, b)
	if !ok || !p.haveOneTemplate() {
		return nil
	}
	for sign, rule := range signRules() {
		if rule.holds(&p) {
			signs = append(signs, Sign(sign))
		}
	}
	return signs
}

// HaveOneName reports whether two pages have the same headline, and titles that do not say otherwise.
func HaveOneName(a, b Sketch) bool {
	p, ok := pairOf(a, b)
	return ok && p.haveOneName()
}

// IsNotice reports whether one of two pages only adds a few lines, such as "This page is not
// translated yet", to another of the same name. No sign counts against that.
// It calls texts for their main texts only if the sketches leave that open.
func IsNotice(a, b Sketch, texts func() (a, b string)) bool {
	const maxNoticeLines = 5
	p, ok := pairOf(a, b)
	if !ok || !p.haveOneName() {
		return false
	}
	// What a main text does not show must be the same too.
	if p.haveOwnPictures() || p.haveOwnDetails() || p.haveOwnSurroundings() {
		return false
	}
	textA, textB := texts()
	ownA, ownB := linesMissingFrom(textA, textB), linesMissingFrom(textB, textA)
	justOneAdds := (ownA == 0) != (ownB == 0)
	return justOneAdds && ownA+ownB <= maxNoticeLines
}

func linesMissingFrom(text, other string) (missing int) {
	has := map[Fingerprint]bool{0: true}
	for line := range strings.Lines(other) {
		has[FingerprintOf(line)] = true
	}
	for line := range strings.Lines(text) {
		missing += oneIf(!has[FingerprintOf(line)])
	}
	return missing
}

// A pair is two pages as the signs see them. Every test of it is symmetric.
type pair struct {
	a, b    traits
	overlap float64
}

func pairOf(a, b Sketch) (p pair, ok bool) {
	traitsA, okA := a.traits()
	traitsB, okB := b.traits()
	return pair{traitsA, traitsB, Overlap(a, b)}, okA && okB
}

// haveOneTemplate holds if the same tags lead to the headlines, or half the lines around the main texts are the same.
func (p *pair) haveOneTemplate() bool {
	onlyA, onlyB, shared := compare(p.a.around.lines, p.b.around.lines)
	shareSurroundings := shared > 0 && shared >= max(onlyA, onlyB)
	return p.a.template == p.b.template || shareSurroundings
}

func (p *pair) headlines() relation { return relate(p.a.headline, p.b.headline) }

// titleNames compares the titles without the site's name.
func (p *pair) titleNames() relation {
	return relate(p.a.title[:p.a.titleName], p.b.title[:p.b.titleName])
}

func (p *pair) haveOneName() bool { return p.headlines() == equal && !p.titleNames().differ() }

// haveNamesOfASeries holds for "Kettle, red" and "Kettle, blue". Where the headlines are
// equal they may only name the site or its section, so the titles count instead.
func (p *pair) haveNamesOfASeries() bool {
	if p.headlines() == equal {
		return p.titleNames().differ()
	}
	return p.headlines() == series
}

// haveOtherNameAndText holds for job adverts with one company profile. It takes pages with
// different names for a retitled copy only if they have the very same text, and enough of it.
func (p *pair) haveOtherNameAndText() bool {
	const minRetitledWords = 50
	headlinesDiffer, titlesDiffer := p.headlines() != equal, relate(p.a.title, p.b.title).differ()
	if headlinesDiffer && min(p.a.words, p.b.words) < minRetitledWords {
		return true
	}
	haveOtherNames := (headlinesDiffer || titlesDiffer) && !p.areOneLongDocument()
	openingsDiffer := longestOwnRun(p.a.opening, p.b.opening)+longestOwnRun(p.b.opening, p.a.opening) > 0
	sameText := 1.0
	if p.headlines() == extended && !p.mayBeSmallPrint() {
		sameText = 0.98 // The edges of a long text are found a little differently in its print view.
	}
	textsDiffer := p.overlap < sameText || (openingsDiffer && p.mayBeSmallPrint())
	return haveOtherNames && textsDiffer
}

// haveOwnOpenings holds for two short notices above the same small print.
func (p *pair) haveOwnOpenings() bool {
	const minOwnPairs = 4 // a corrected word alters two
	own := min(longestOwnRun(p.a.opening, p.b.opening), longestOwnRun(p.b.opening, p.a.opening))
	return own >= minOwnPairs && p.mayBeSmallPrint()
}

// mayBeSmallPrint reports whether the bodies are short enough to be part of the
// template, so that what comes before them may be all that is a page's own.
func (p *pair) mayBeSmallPrint() bool {
	const maxTemplateWords = 1000
	return min(p.a.words, p.b.words) <= maxTemplateWords
}

// areOneLongDocument holds for texts far longer than any advert or blurb, under one title.
// Such a text is its own subject, whatever short lines stand in it or were taken for its headline.
func (p *pair) areOneLongDocument() bool {
	const maxBlurbWords = 3000
	haveOneTitle := min(len(p.a.title), len(p.b.title)) > 0 && relate(p.a.title, p.b.title) == equal
	return haveOneTitle && min(p.a.words, p.b.words) > maxBlurbWords
}

// haveOwnItems holds for the pages of a shop's category: a third of their short lines are on only one.
func (p *pair) haveOwnItems() bool {
	const minOwnItems = 6 // more than a date and a counter on each
	onlyA, onlyB, shared := compare(p.a.items, p.b.items)
	return onlyA+onlyB >= minOwnItems && 2*(onlyA+onlyB) >= shared && !p.areOneLongDocument()
}

// haveOwnDetails holds for one job in two cities.
func (p *pair) haveOwnDetails() bool {
	onlyA, onlyB, _ := compare(p.a.details, p.b.details)
	return onlyA > 0 && onlyB > 0 && !p.areOneLongDocument()
}

// haveOwnFields holds for a wiki's "view source" pages.
func (p *pair) haveOwnFields() bool {
	return p.a.fields != 0 && p.b.fields != 0 && p.a.fields != p.b.fields
}

// haveOwnPictures holds for photo posts under one blurb. In a short text, the pictures
// that both have may be part of the template. A long one is its own subject, and must share none.
func (p *pair) haveOwnPictures() bool {
	const maxCaptionWords = 200
	onlyA, onlyB, shared := compare(p.a.pictures, p.b.pictures)
	isCaption := min(p.a.words, p.b.words) <= maxCaptionWords
	return min(onlyA, onlyB) > 0 && (shared == 0 || isCaption)
}

// haveOwnSurroundings holds for the pages of a forum's board, if the legend below the topics was taken for the main text.
func (p *pair) haveOwnSurroundings() bool {
	isMostlyOwn := func(page, other *traits) bool {
		return 2*page.around.bytesMissingFrom(other.around) > page.mainBytes+page.around.bytes
	}
	return isMostlyOwn(&p.a, &p.b) && isMostlyOwn(&p.b, &p.a)
}
