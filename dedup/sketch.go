package dedup

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// A Sketch is a summary of a page's main content, of about 800 bytes. It is
// opaque, but may be stored and sent as it is. A page with an empty Sketch is
// never a near copy.
type Sketch []byte

// Content is the main content of a page, as UTF-8 text. Only Body is required.
type Content struct {
	// Headline names the page.
	Headline []byte
	// Title is the page's title, if it has a Headline besides.
	Title []byte
	// Lead is what comes between the headline and the body, such as a byline or
	// a price. Copies on other sites have their own.
	Lead []byte
	// Body is the text whose likeness Similarity measures. Each paragraph, item
	// and row of a table has its own line.
	Body []byte
	// LeftOut is what stands with the body but was not taken for main content, such
	// as a list of links. It counts only in telling whether two pages have the same items.
	LeftOut []byte
	// Beside has the short lines around the body that are not main content, such as those of a
	// sidebar. Only the values of well-known labels count, such as "Location" and "Salary".
	Beside []byte
	// Around has every line of the page that is not main content.
	Around []byte
	// Fields is the text in the fields of the page's forms.
	Fields []byte
	// Pictures has a line for the file name of each image and video in the main content.
	Pictures []byte
	// Template is equal for pages that are laid out alike.
	Template uint32
	// Markdown is set for a Markdown file, which may be the twin of a page. Its Template is not used.
	Markdown bool
}

const (
	// minWords is the shortest body that says enough about its page.
	minWords = 16
	// maxItemBytes is the longest line that is taken for an item of a listing, or a row of a table.
	maxItemBytes = 100
	// markdownTemplate stands for the template of all Markdown files.
	markdownTemplate = 1<<32 - 1
)

// traits is what a Sketch holds after its minHash: all that the signs look at.
type traits struct {
	template  int
	words     int // of the body
	mainBytes int
	fields    int // a hash, or 0 for none

	headline, title hashes
	titleName       int // how many words of the title come before the site's name
	opening         hashes

	items, details, pictures sample
	around                   surroundings
}

// NewSketch summarises a page. If the body has too few words to tell one page
// from another, the result is brief, and without a headline it is empty.
func NewSketch(c Content) Sketch {
	body, words := minHashOf(c.Body)
	if words < minWords {
		return briefSketch(c)
	}
	if c.Markdown {
		c.Template = markdownTemplate
	}
	t := traits{
		template: int(c.Template), words: words, mainBytes: len(c.Headline) + len(c.Lead) + len(c.Body),
		fields:   int(short(uint64(fingerprint(c.Fields)))),
		headline: nameOf(c.Headline), title: nameOf(c.Title), titleName: len(nameOf(withoutSiteName(c.Title))),
		opening: openingOf(c.Lead, c.Body), details: detailsOf(c), around: surroundingsOf(c.Around),
	}
	for _, text := range [][]byte{c.Body, c.LeftOut} {
		for line := range bytes.Lines(text) {
			if len(line) <= maxItemBytes {
				t.items.addText(line)
			}
		}
	}
	for name := range bytes.Lines(c.Pictures) {
		t.pictures.addText(name)
	}
	return t.appendTo(append(make(Sketch, 0, 2*bins), body[:]...))
}

// Keys returns the keys under which to index a page and to look for its near
// copies: eight of them, one for a brief Sketch, or none for an empty or malformed one.
func (s Sketch) Keys() []uint64 {
	if len(s) == briefBytes {
		return []uint64{s.briefHash()}
	}
	if len(s) < bins {
		return nil
	}
	return s.minHash().keys()
}

func (s Sketch) minHash() *minHash { return (*minHash)(s) }

// numbers and lists give the order in which a Sketch holds the traits. The lengths of the lines around come last.
func (t *traits) numbers() []*int {
	return []*int{&t.template, &t.words, &t.mainBytes, &t.fields, &t.titleName, &t.around.bytes}
}

func (t *traits) lists() []*hashes {
	return []*hashes{
		&t.headline, &t.title, &t.opening,
		(*hashes)(&t.items), (*hashes)(&t.details), (*hashes)(&t.pictures), (*hashes)(&t.around.lines),
	}
}

func (t *traits) appendTo(s Sketch) Sketch {
	for _, number := range t.numbers() {
		s = binary.LittleEndian.AppendUint32(s, uint32(*number))
	}
	for _, list := range t.lists() {
		s = append(s, byte(len(*list)))
		for _, hash := range *list {
			s = binary.LittleEndian.AppendUint16(s, hash)
		}
	}
	return slices.Clip(append(s, t.around.lengths...))
}

// traits reports false for a Sketch that is brief or malformed.
func (s Sketch) traits() (t traits, ok bool) {
	if len(s) < bins+4*len(t.numbers()) {
		return t, false
	}
	rest := s[bins:]
	for _, number := range t.numbers() {
		*number, rest = int(binary.LittleEndian.Uint32(rest)), rest[4:]
	}
	for _, list := range t.lists() {
		if len(rest) == 0 || len(rest) < 1+2*int(rest[0]) {
			return t, false
		}
		*list, rest = make(hashes, rest[0]), rest[1:]
		for i := range *list {
			(*list)[i], rest = binary.LittleEndian.Uint16(rest), rest[2:]
		}
	}
	t.around.lengths, t.titleName = rest, min(t.titleName, len(t.title))
	return t, len(rest) == len(t.around.lines) && t.words >= minWords
}
