package content

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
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

// StoreLinks replaces a page's links, and sets its LinksHash. Targets holds the
// id of the target of each of the document's links.
func (s *Store) StoreLinks(p *urlstate.Page, doc *visit.Document, targets []int64) {
	stored := map[edge]string{}
	if p.LinksHash != 0 {
		for scan := range s.db.Rows(`SELECT target, nofollow, anchors FROM _link WHERE source = ?`, p.ID) {
			var row linkRow
			scan(&row.target, &row.nofollow, &row.anchors)
			stored[row.edge] = row.anchors
		}
	}

	added := make([]linkRow, 0, len(targets))
	for i, link := range doc.Links {
		row := linkRow{edge{targets[i], link.Nofollow}, jsonArray(link.Anchors)}
		switch anchors, ok := stored[row.edge]; {
		case !ok:
			added = append(added, row)
		case anchors != row.anchors:
			s.db.Exec(`UPDATE _link SET anchors = ? WHERE source = ? AND target = ? AND nofollow = ?`,
				row.anchors, p.ID, row.target, row.nofollow)
		}
		delete(stored, row.edge)
	}

	for gone := range stored {
		s.db.Exec(`DELETE FROM _link WHERE source = ? AND target = ? AND nofollow = ?`, p.ID, gone.target, gone.nofollow)
	}
	s.insertLinks(p.ID, added)
	if len(added)+len(stored) > 0 {
		s.pages.MarkGraphChanged()
	}
	p.LinksHash = int64(doc.LinksHash)
}

// insertLinks inserts many rows with each statement, in the order of the
// table's key. A row then costs a third as much.
func (s *Store) insertLinks(source int64, rows []linkRow) {
	const (
		insert   = `INSERT OR IGNORE INTO _link VALUES (?1, ?, ?, ?)`
		row      = `, (?1, ?, ?, ?)`
		rows4    = row + row + row + row
		insert4  = insert + row + row + row
		insert16 = insert4 + rows4 + rows4 + rows4
	)
	slices.SortFunc(rows, func(a, b linkRow) int { return cmp.Compare(a.target, b.target) })
	values := make(sqlite.Args, 0, 1+3*16)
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
		s.db.Exec(query, values...)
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
