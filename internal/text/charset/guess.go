package charset

import (
	"cmp"
	"slices"

	icu "github.com/gogs/chardet"
	mozilla "github.com/wlynxg/chardet"
	"golang.org/x/text/encoding/htmlindex"
)

const western = "windows-1252"

// Guess returns the likely encoding of prose that is not UTF-8, by its name in
// the Encoding standard. With too little evidence that is windows-1252.
//
// Each of two detectors knows half of what browsers detect. The port of Mozilla's is
// the better one for other scripts, and that of ICU's knows Arabic and the Latin encodings.
func Guess(text []byte) string {
	const minMozillaConfidence, minICUConfidence = 0.55, 20
	first := mozilla.Detect(text)
	name := standardName(first.Encoding)
	isLatin := slices.Contains([]string{western, "windows-1254", "macintosh"}, name)
	if !isLatin && first.Confidence >= minMozillaConfidence {
		return name
	}
	guesses, err := icu.NewTextDetector().DetectAll(text)
	if err != nil {
		return western
	}
	// The order of equal guesses is that in which goroutines ended, so their names decide.
	best := slices.MinFunc(guesses, func(a, b icu.Result) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(standardName(a.Charset), standardName(b.Charset)))
	})
	if best.Confidence < minICUConfidence {
		return western
	}
	return standardName(best.Charset)
}

func standardName(detected string) string {
	switch detected {
	case "MacCyrillic": // It is rare, and differs from its rival in little but the capitals.
		return "windows-1251"
	case "CP949":
		return "euc-kr"
	}
	encoding, err := htmlindex.Get(detected)
	if err != nil {
		return western
	}
	name, _ := htmlindex.Name(encoding) // It has just been found by a name.
	if name == "replacement" {          // It would turn all the text into one U+FFFD.
		return western
	}
	return name
}
