package dedup

import (
	"encoding/binary"
	"slices"
)

// briefBytes is the size of a brief Sketch: the fingerprint of the main content, and 1 for a Markdown file or else 0.
const briefBytes = 8 + 1

func briefSketch(c Content) Sketch {
	if len(c.Headline) == 0 || len(c.Body) == 0 {
		return nil
	}
	hash := FingerprintOf(slices.Concat(c.Headline, c.Lead, c.Body))
	return append(binary.LittleEndian.AppendUint64(nil, uint64(hash)), byte(oneIf(c.Markdown)))
}

// IsBrief reports whether the page has too few words to tell it from another. It is then near
// no other page, and near a Markdown file only if that has the very same headline and text.
func (s Sketch) IsBrief() bool { return len(s) <= briefBytes }

func areBriefTwins(a, b Sketch) bool {
	if len(a) != briefBytes || len(b) != briefBytes {
		return false
	}
	justOneIsMarkdown := a[briefBytes-1] != b[briefBytes-1]
	return justOneIsMarkdown && a.briefHash() == b.briefHash()
}

func (s Sketch) briefHash() uint64 { return binary.LittleEndian.Uint64(s) }
