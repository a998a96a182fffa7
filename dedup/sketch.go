package dedup

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// A Sketch is a summary of a page's main content, of at most 990 bytes. It is
// opaque, but may be stored and sent as it is. A page with an empty Sketch is
// never a near duplicate.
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
	// Fields is the text in the fields of the page's forms.
	Fields []byte
	// Template is equal for pages that are laid out alike.
	Template uint32
	// Markdown is set for a Markdown file, which may be the twin of a page. Its Template is not used.
	Markdown bool
}

// A Sketch holds, in this order:
//
//	bins bytes    a one-permutation MinHash of the body's shingles; 0 is an empty bin
//	4 bytes       the template
//	2 bytes       a hash of the fields, or 0
//	2 bytes       a hash of the lead, or 0
//	2 bytes       the number of the body's words, capped
//	1 byte each   the lengths of the first four lists
//	2 bytes each  five lists of hashes: the headline's words, the title's words,
//	              samples of the items and the details, and the opening's pairs of words
const (
	binBits      = 9
	bins         = 1 << binBits
	lengthsStart = bins + 4 + 2 + 2 + 2
	headerBytes  = lengthsStart + openingList
	maxBytes     = headerBytes + 2*(maxHeadlineWords+maxTitleWords+2*maxItems+maxOpeningPairs)

	maxHeadlineWords = 24
	maxTitleWords    = 16
	maxItems         = 32
	openingWords     = 32
	maxOpeningPairs  = 4 * openingWords

	// minWords is the shortest body that says enough about its page.
	minWords = 16

	// Two bodies that are 0.85 alike share a key with probability
	// 1 - (1 - 0.85^rows)^bands = 0.997; at 0.7 it is 0.89.
	bands = 8
	rows  = 4
)

// The lists of a Sketch.
const (
	headlineList = iota
	titleList
	itemList
	detailList
	openingList
)

// NewSketch summarises a page. If the body has too few words to tell one page
// from another, the result is brief, and without a headline it is empty.
func NewSketch(c Content) Sketch {
	s := make(Sketch, bins, maxBytes)
	words := minHash((*[bins]byte)(s), c.Body)
	if words < minWords {
		return briefSketch(c)
	}
	if c.Markdown {
		c.Template = markdownTemplate
	}
	s = binary.LittleEndian.AppendUint32(s, c.Template)
	s = binary.LittleEndian.AppendUint16(s, uint16(fingerprint(c.Fields)))
	s = binary.LittleEndian.AppendUint16(s, uint16(fingerprint(c.Lead)))
	s = binary.LittleEndian.AppendUint16(s, uint16(min(words, 1<<16-1)))
	s = s[:headerBytes]

	var buf [maxHeadlineWords]word
	s = s.appendList(headlineList, (&wordReader{text: subjectOf(c.Headline)}).read(buf[:]))
	s = s.appendList(titleList, (&wordReader{text: subjectOf(c.Title)}).read(buf[:maxTitleWords]))
	sample := make([]word, 0, maxItems+1)
	s = s.appendList(itemList, sampleItems(sampleItems(sample, c.Body), c.LeftOut))
	s = s.appendList(detailList, detailsOf(c, sample))
	return appendOpening(s, c.Lead, c.Body)
}

func (s Sketch) appendList(list int, words []word) Sketch {
	s[lengthsStart+list] = byte(len(words))
	for _, w := range words {
		s = binary.LittleEndian.AppendUint16(s, uint16(w>>48))
	}
	return s
}

// sampleItems adds a text's short lines to a sorted list of the lowest hashes.
// Those are the items of a listing, such as names and prices, and the rows of a table.
func sampleItems(lowest []word, text []byte) []word {
	const maxItemBytes = 100
	for line := range bytes.Lines(text) {
		if len(line) <= maxItemBytes {
			lowest = addToSample(lowest, line)
		}
	}
	return lowest
}

func addToSample(lowest []word, text []byte) []word {
	hash := word(fingerprint(text)) >> 48 << 48
	if i, found := slices.BinarySearch(lowest, hash); !found && i < maxItems && hash != 0 {
		return slices.Insert(lowest, i, hash)[:min(len(lowest)+1, maxItems)]
	}
	return lowest
}

// subjectOf returns what identifies a headline. For "9.1. Boot", "Chapter 9.
// Services" and "9장. 서비스" that is the number, which a translation keeps.
func subjectOf(headline []byte) []byte {
	position := 0
	for field := range bytes.FieldsSeq(headline) {
		number, hasDot := bytes.CutSuffix(field, []byte("."))
		number, isChapter := bytes.CutSuffix(number, []byte("장"))
		if hasDot && isSectionNumber(number) && (position == 1 || isChapter || bytes.ContainsRune(number, '.')) {
			return number
		}
		if position++; position == 2 {
			break
		}
	}
	return headline
}

// isSectionNumber accepts "9", "9.1", "B" and "B.2".
func isSectionNumber(b []byte) bool {
	if len(b) == 0 || b[0]-'A' >= 26 && b[0]-'0' >= 10 {
		return false
	}
	return len(bytes.Trim(b[1:], ".0123456789")) == 0
}

// minHash hashes each run of four words into a bin, keeps a byte of each bin's
// extreme hash, and returns the number of words.
func minHash(out *[bins]byte, text []byte) (count int) {
	var (
		extreme [bins]uint32
		buf     [256]word
		a, b, c uint64 // the last three words
	)
	reader := wordReader{text: text}
	for words := reader.read(buf[:]); len(words) > 0; words = reader.read(buf[:]) {
		for _, w := range words {
			if count++; count >= 4 {
				hash := mix(bits.RotateLeft64(a, 48) + bits.RotateLeft64(b, 32) + bits.RotateLeft64(c, 16) + uint64(w))
				bin := hash >> (64 - binBits)
				extreme[bin] = max(extreme[bin], uint32(hash))
			}
			a, b, c = b, c, uint64(w)
		}
	}
	for bin, hash := range extreme {
		if hash != 0 {
			out[bin] = byte(hash%255) + 1
		}
	}
	return count
}

// appendOpening appends the pairs of neighbouring words in both ends of the lead
// and the start of the body. It leaves out numbers, as dates and counters differ
// between fetches of one page.
func appendOpening(s Sketch, lead, body []byte) Sketch {
	var (
		buf      [2 * openingWords]word
		previous word
	)
	appendPairs := func(text []byte, buf []word) {
		for _, w := range (&wordReader{text: text}).read(buf) {
			if !w.isNumber() {
				s = binary.LittleEndian.AppendUint16(s, uint16(mix(uint64(previous*3+w))>>48))
				previous = w
			}
		}
	}
	const endBytes = 5 * openingWords
	if len(lead) <= 2*endBytes {
		appendPairs(lead, buf[:])
	} else {
		appendPairs(lead, buf[:openingWords])
		appendPairs(lead[len(lead)-endBytes:], buf[:openingWords])
	}
	appendPairs(body, buf[:])
	return s
}

// Keys returns the keys under which to index a page and to look for its near
// duplicates: eight of them, one for a brief Sketch, or none for an empty or malformed one.
func (s Sketch) Keys() []uint64 {
	if len(s) == briefBytes {
		return []uint64{s.briefHash()}
	}
	if !s.isValid() {
		return nil
	}
	keys := make([]uint64, bands)
	for band := range keys {
		key := uint64(band)
		for row := range rows {
			// The first filled bin from a fixed place on is itself a MinHash.
			bin := (row*bands + band) * (bins / (bands * rows))
			for tried := 0; s[bin] == 0 && tried < bins; tried++ {
				bin = (bin + 1) % bins
			}
			key = mix(key*multiplier + uint64(bin)<<8 + uint64(s[bin]))
		}
		keys[band] = key
	}
	return keys
}

func (s Sketch) isValid() bool {
	return len(s) >= headerBytes && len(s) <= maxBytes && len(s) >= s.listStart(openingList) && (len(s)-headerBytes)%2 == 0
}

func (s Sketch) template() uint32 { return binary.LittleEndian.Uint32(s[bins:]) }
func (s Sketch) fields() uint16   { return binary.LittleEndian.Uint16(s[bins+4:]) }
func (s Sketch) lead() uint16     { return binary.LittleEndian.Uint16(s[bins+6:]) }
func (s Sketch) words() int       { return int(binary.LittleEndian.Uint16(s[bins+8:])) }

func (s Sketch) listStart(list int) int {
	start := headerBytes
	for _, length := range s[lengthsStart : lengthsStart+list] {
		start += 2 * int(length)
	}
	return start
}

func (s Sketch) list(list int) hashes {
	if list == openingList {
		return hashes(s[s.listStart(list):])
	}
	return hashes(s[s.listStart(list):s.listStart(list+1)])
}
