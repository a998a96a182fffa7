package xlsx

import (
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// richText is the text of a cell or a note.
type richText []run

type run struct {
	text  string
	style office.Style
}

func readRichText(parent office.Element) (text richText) {
	var style office.Style
	for e := range parent.Children() {
		switch e.Name {
		case "rPr":
			style = readFont(e)
		case "t":
			text = append(text, run{unescape(e.Text()), style})
		case "r":
			text = append(text, readRichText(e)...)
		case "rPh": // the reading of Japanese text
			e.PassOver()
		}
	}
	return text
}

// size returns the length of the text, or 0 if it is blank.
func (t richText) size() int {
	size, isBlank := 0, true
	for _, r := range t {
		size, isBlank = size+max(len(r.text), 1), isBlank && strings.TrimSpace(r.text) == ""
	}
	if isBlank {
		return 0
	}
	return size
}

func (t richText) write(b *document.Builder, font office.Style) {
	for _, r := range t {
		r.style.Over(font).Write(b, r.text)
	}
}

// unescape resolves what Excel writes for characters that XML lacks, such as _x000D_.
func unescape(text string) string {
	const length = len("_x000D_")
	var plain strings.Builder
	for {
		at := strings.Index(text, "_x")
		if at < 0 || len(text) < at+length {
			return plain.String() + text
		}
		if code, err := strconv.ParseUint(text[at+2:at+length-1], 16, 16); err == nil && text[at+length-1] == '_' {
			plain.WriteString(text[:at] + string(rune(code)))
			text = text[at+length:]
		} else {
			plain.WriteString(text[:at+2])
			text = text[at+2:]
		}
	}
}
