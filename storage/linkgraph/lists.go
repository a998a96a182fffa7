package linkgraph

import (
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// maxCachedBytes bounds the memory in which lists are remembered.
const maxCachedBytes = 12 << 20

// lists stores the anchors and the fragments of links as JSON arrays. Menus repeat theirs on every
// page, so links share a list that was used lately. To share all would take an index of random keys.
type lists struct {
	db          *sqlite.Conn
	ids         map[string]int64
	cachedBytes int
	buffer      []byte
}

// anchors returns the id of a list of anchors, or 0 for an empty one.
func (l *lists) anchors(anchors []string) int64 {
	l.buffer = l.buffer[:0]
	for _, anchor := range anchors {
		l.buffer = append(appendEscaped(l.startItem(), anchor), '"')
	}
	return l.store()
}

// fragments is like anchors. It puts each name after its key, by which SQL finds it among a page's ids.
func (l *lists) fragments(names []string) int64 {
	l.buffer = l.buffer[:0]
	for _, name := range names {
		l.buffer = append(appendEscaped(visit.AppendFragmentKey(l.startItem(), name), name), '"')
	}
	return l.store()
}

func (l *lists) startItem() []byte {
	if len(l.buffer) == 0 {
		return append(l.buffer, `["`...)
	}
	return append(l.buffer, `,"`...)
}

// store ends the list in the buffer, and returns its id.
func (l *lists) store() int64 {
	if len(l.buffer) == 0 {
		return 0
	}
	l.buffer = append(l.buffer, ']')
	if id, ok := l.ids[string(l.buffer)]; ok {
		return id
	}
	list := string(l.buffer)
	id := l.db.Insert(`INSERT OR FAIL INTO _link_list VALUES (NULL, ?)`, list)
	l.remember(list, id)
	return id
}

func (l *lists) remember(list string, id int64) {
	const perList = 48
	if l.ids == nil || l.cachedBytes > maxCachedBytes {
		l.ids, l.cachedBytes = map[string]int64{}, 0
	}
	_, known := l.ids[list]
	if !known {
		l.cachedBytes += perList + len(list)
	}
	l.ids[list] = id
}

// sweep deletes the lists that no link has. It reads all links.
func (l *lists) sweep() {
	l.db.Exec(`
		DELETE FROM _link_list WHERE id NOT IN (
			SELECT anchors FROM _link WHERE anchors IS NOT NULL UNION SELECT fragments FROM _link WHERE fragments IS NOT NULL)`)
	l.ids = nil
}

// appendEscaped appends valid UTF-8 as the inside of a JSON string. It runs for
// every link on the one writer, where encoding/json's reflection would show.
func appendEscaped(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	start := 0
	for i := range len(text) {
		c := text[i]
		if c < ' ' || c == '"' || c == '\\' {
			out = append(append(out, text[start:i]...), '\\', 'u', '0', '0', hex[c/16], hex[c%16])
			start = i + 1
		}
	}
	return append(out, text[start:]...)
}
