package report

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/text/words"
)

// textCondition selects the pages with a text in their title or URL, whatever its case and accents.
// LIKE does that for ASCII. The pages that have other characters are looked at here, and named by their ids.
func (r *reader) textCondition(text string) (condition string, params []any) {
	var (
		wanted         = foldWords(text)
		matches        = []int64{}
		id             int64
		address, title string
	)
	r.each(`SELECT id, url, ifnull(title, '') FROM _pages WHERE instr(url, '%') OR length(title) < length(CAST(title AS BLOB))`,
		nil, []any{&id, &address, &title}, func() {
			if decoded, err := url.PathUnescape(address); err == nil {
				address = decoded
			}
			if strings.Contains(foldWords(title), wanted) || strings.Contains(foldWords(address), wanted) {
				matches = append(matches, id)
			}
		})
	ids, _ := json.Marshal(matches) // numbers cannot fail
	pattern := "%" + strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace(wanted) + "%"
	return `(p.url LIKE ? ESCAPE '\' OR p.title LIKE ? ESCAPE '\' OR p.id IN (SELECT value FROM json_each(?)))`,
		[]any{pattern, pattern, string(ids)}
}

// foldWords spells a text's words as search does, and keeps what is between them.
func foldWords(text string) string {
	var folded strings.Builder
	done := 0
	for start, word := range words.All(text) {
		folded.WriteString(text[done:start])
		folded.WriteString(words.Fold(word))
		done = start + len(word)
	}
	return folded.String() + text[done:]
}
