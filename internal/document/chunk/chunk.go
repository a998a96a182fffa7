// Package chunk cuts a document's Markdown into parts that are small enough to
// embed. The parts do not overlap and leave nothing out, not even white space.
package chunk

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

// DefaultSize is about 500 tokens of English, which most embedding models take.
const DefaultSize = 2000

// Chunk is a part of a document.
type Chunk struct {
	// ID stays the same as long as the document's URL and the chunk's Markdown do.
	ID string `json:"id"`
	// Headings are those that the chunk stands under, outermost first.
	Headings []string `json:"headings"`
	// Anchor is the URL fragment of the innermost of them that has one.
	Anchor   string `json:"anchor"`
	Markdown string `json:"markdown"`
}

// Split cuts the document at url into chunks of at most size characters, which
// must be positive. It cuts at every heading, and then between blocks. Only a
// block that is too large by itself is cut inside.
func Split(url string, parts []document.Part, size int) []Chunk {
	s := splitter{url: url, size: size, repeats: map[string]int{}, chunks: []Chunk{}}
	for first, text := range blocks(parts) {
		isHeading := first.Kind == document.PartHeading
		if isHeading {
			s.enter(first)
		} else if s.hasBody && !s.fits(text) && s.length > size/4 {
			s.endChunk() // but a few words, such as a caption, stay with the start of what they introduce
		}
		s.add(text, boundaries())
		s.hasBody = !isHeading
	}
	s.flush()
	return s.chunks
}

// blocks joins the parts of a list or a quotation, up to a heading. It yields
// each block's first part and its Markdown.
func blocks(parts []document.Part) iter.Seq2[document.Part, string] {
	return func(yield func(document.Part, string) bool) {
		for i := 0; i < len(parts); {
			first := parts[i]
			texts := []string{first.Markdown}
			for i++; i < len(parts) && continues(parts[i-1], parts[i]); i++ {
				texts = append(texts, parts[i].Markdown)
			}
			if !yield(first, strings.Join(texts, "")) {
				return
			}
		}
	}
}

func continues(previous, part document.Part) bool {
	return part.Nested && previous.Kind != document.PartHeading && part.Kind != document.PartHeading
}

// splitter fills one chunk after another.
type splitter struct {
	url  string
	size int

	headings []document.Part
	hasBody  bool // something stands under the last heading
	current  strings.Builder
	length   int // of current, in characters
	chunks   []Chunk
	repeats  map[string]int // how many chunks so far have had each text
}

// enter starts a section. A heading with nothing but a subheading under it
// stays with that, since it would say little alone.
func (s *splitter) enter(heading document.Part) {
	isOuter := func(h document.Part) bool { return h.Level < heading.Level }
	if n := len(s.headings); s.hasBody || n > 0 && !isOuter(s.headings[n-1]) || s.length+length(heading.Markdown) > s.size {
		s.endChunk()
	}
	s.headings = append(slices.DeleteFunc(s.headings, func(h document.Part) bool { return !isOuter(h) }), heading)
}

// endChunk leaves white space that is alone in the current chunk to the next.
func (s *splitter) endChunk() {
	if strings.TrimSpace(s.current.String()) != "" {
		s.flush()
	}
}

// add appends text whole if a chunk can hold it, and else in the pieces that
// the first of the boundaries makes of it.
func (s *splitter) add(text string, finer []boundary) {
	if !s.fits(text) {
		for piece := range finer[0](text) {
			s.add(piece, finer[1:])
		}
		return
	}
	// The space after a piece may go to the next chunk, so that it never makes the piece too large.
	content := strings.TrimRight(text, " \n")
	s.write(content)
	for i := len(content); i < len(text); i++ {
		s.write(text[i : i+1])
	}
}

func (s *splitter) fits(text string) bool { return length(strings.TrimRight(text, " \n")) <= s.size }

func (s *splitter) write(text string) {
	n := length(text)
	if s.length+n > s.size {
		s.flush()
	}
	s.current.WriteString(text)
	s.length += n
}

func (s *splitter) flush() {
	if s.length == 0 {
		return
	}
	c := Chunk{Headings: []string{}, Markdown: s.current.String()}
	for _, heading := range s.headings {
		c.Headings, c.Anchor = append(c.Headings, heading.Heading), cmp.Or(heading.Anchor, c.Anchor)
	}
	// The space around a chunk depends on its neighbours, so it is no part of the id.
	text := strings.TrimSpace(c.Markdown)
	c.ID = uuidOf(fmt.Appendf(nil, "%s\n%d\n%s", s.url, s.repeats[text], text))
	s.repeats[text]++
	s.chunks = append(s.chunks, c)
	s.current.Reset()
	s.length = 0
}

// uuidOf returns a UUID of version 8, since some vector stores take no other text as an id.
func uuidOf(content []byte) string {
	sum := sha256.Sum256(content)
	sum[6], sum[8] = sum[6]&0x0f|0x80, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func length(text string) int { return utf8.RuneCountInString(text) }
