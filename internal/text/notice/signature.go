package notice

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/text/words"
)

const (
	// signatureBytes is how much of a text is compared. A notice says what it has to say early.
	signatureBytes = 3000
	// Two texts are one notice if they have four times as many pairs of words in common as either has of
	// its own, or twice as many if those are this few. That leaves room for a headline and some ids.
	fewOwnPairs = 10
)

// Signature is the sorted hashes of the neighbouring words in a gist. Unlike
// a [Shape], it lets a few words differ, as the letters of a request's id do.
type Signature []uint32

// SignatureOf returns the signature of a page's text, which is nil if that has no words.
func SignatureOf(text, pageURL string) (s Signature) {
	previous := ""
	for _, word := range words.All(Gist(text[:min(len(text), signatureBytes)], pageURL)) {
		s, previous = append(s, uint32(xxh3.HashString(previous+" "+word))), word
	}
	slices.Sort(s)
	return slices.Compact(s)
}

// Resembles reports whether two signatures are of one notice.
func (s Signature) Resembles(other Signature) bool {
	common := 0
	for _, pair := range s {
		_, found := slices.BinarySearch(other, pair)
		if found {
			common++
		}
	}
	own := max(len(s), len(other)) - common
	if own <= fewOwnPairs {
		return common > 0 && 2*own <= common
	}
	return 4*own <= common
}
