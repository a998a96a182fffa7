package pdf

import (
	"strings"
	"unicode"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
)

func isPageOfText(page pdfium.Page) bool { return !page.IsPicture && len(page.Runs) > 0 }

// hasWordsBesidesStamps reports whether some page has words of its own. Those that
// another page repeats, numbers aside, are a stamp such as "Scanned with a phone".
func hasWordsBesidesStamps(pages []pdfium.Page) bool {
	pagesWith := map[string]int{}
	for _, page := range pages {
		pagesWith[lettersOf(page)]++
	}
	for letters, count := range pagesWith {
		if letters != "" && count == 1 {
			return true
		}
	}
	return false
}

func lettersOf(page pdfium.Page) string {
	var letters strings.Builder
	for _, run := range page.Runs {
		for _, c := range run.Text {
			if unicode.IsLetter(c) {
				letters.WriteRune(c)
			}
		}
	}
	return letters.String()
}
