package storage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// edge is the key of a link row, given its source.
type edge struct {
	target   int64
	nofollow bool
}

type linkRow struct {
	edge
	anchors string
}

// storeLinks makes a page's stored links equal to links, and returns the URLs
// that the crawl had not seen.
func (w *Writer) storeLinks(p *page, links []visit.Link) (newURLs []string) {
	stored := map[edge]string{}
	if p.linksHash != 0 {
		for scan := range w.rows(`SELECT target, nofollow, anchors FROM link WHERE source = ?`, p.id) {
			var row linkRow
			scan(&row.target, &row.nofollow, &row.anchors)
			stored[row.edge] = row.anchors
		}
	}

	followed, unfollowed := p.sighting(foundLink), p.sighting(foundNofollow)
	if w.isDeadEnd(p) {
		followed.found = foundDeadEnd
	}
	added := make([]linkRow, 0, len(links))
	for _, link := range links {
		s := followed
		if link.Nofollow {
			s = unfollowed
		}
		target, isNew := w.discover(link.URL, s)
		if isNew {
			newURLs = append(newURLs, link.URL)
		}
		row := linkRow{edge{target, link.Nofollow}, jsonArray(link.Anchors)}
		switch anchors, ok := stored[row.edge]; {
		case !ok:
			added = append(added, row)
		case anchors != row.anchors:
			w.exec(`UPDATE link SET anchors = ? WHERE source = ? AND target = ? AND nofollow = ?`,
				row.anchors, p.id, row.target, row.nofollow)
		}
		delete(stored, row.edge)
	}

	for gone := range stored {
		w.exec(`DELETE FROM link WHERE source = ? AND target = ? AND nofollow = ?`, p.id, gone.target, gone.nofollow)
	}
	w.insertLinks(p.id, added)
	if len(added)+len(stored) > 0 {
		w.graphChanged()
	}
	return newURLs
}

// insertLinks uses statements of many rows, which cost a third as much for a
// row, in the order of the table's key.
func (w *Writer) insertLinks(source int64, rows []linkRow) {
	const (
		insert   = `INSERT OR IGNORE INTO link VALUES (?1, ?, ?, ?)`
		row      = `, (?1, ?, ?, ?)`
		rows4    = row + row + row + row
		insert4  = insert + row + row + row
		insert16 = insert4 + rows4 + rows4 + rows4
	)
	slices.SortFunc(rows, func(a, b linkRow) int { return cmp.Compare(a.target, b.target) })
	values := make(args, 0, 1+3*16)
	for len(rows) > 0 {
		query, n := insert, 1
		if len(rows) >= 16 {
			query, n = insert16, 16
		} else if len(rows) >= 4 {
			query, n = insert4, 4
		}
		values = append(values[:0], source)
		for _, row := range rows[:n] {
			values = append(values, row.target, row.nofollow, row.anchors)
		}
		w.exec(query, values...)
		rows = rows[n:]
	}
}

// jsonArray encodes valid UTF-8. It runs for every link on the one writer,
// where encoding/json's reflection would show.
func jsonArray(texts []string) string {
	const hex = "0123456789abcdef"
	size := 1
	for _, text := range texts {
		size += len(text) + len(`"",`)
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteByte('[')
	for i, text := range texts {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteByte('"')
		start := 0
		for j := range len(text) {
			if c := text[j]; c < ' ' || c == '"' || c == '\\' {
				out.WriteString(text[start:j])
				out.Write([]byte{'\\', 'u', '0', '0', hex[c>>4], hex[c&15]})
				start = j + 1
			}
		}
		out.WriteString(text[start:])
		out.WriteByte('"')
	}
	out.WriteByte(']')
	return out.String()
}
