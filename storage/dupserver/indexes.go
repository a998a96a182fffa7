package dupserver

import (
	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/storage/internal/keyindex"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// newExactIndex finds contents by their fingerprint.
func newExactIndex(db *sqlite.Conn) *keyindex.Index[dedup.Fingerprint] {
	return keyindex.New(db, keyindex.Source[dedup.Fingerprint]{
		Table:    "_content_key",
		Rows:     `SELECT id, fingerprint FROM _content WHERE id > ? ORDER BY id`,
		Keys:     func(fingerprint dedup.Fingerprint) []uint64 { return []uint64{uint64(fingerprint)} },
		Capacity: 1 << 17,
	})
}

// newNearIndex finds the classes whose canonical shares a key with a sketch. A
// key holds only a few classes, however many pages share a template.
func newNearIndex(db *sqlite.Conn) *keyindex.Index[dedup.Sketch] {
	return keyindex.New(db, keyindex.Source[dedup.Sketch]{
		Table:    "_class_key",
		Rows:     `SELECT k.id, sketch FROM _class k JOIN _content c ON c.id = k.content WHERE k.id > ? ORDER BY k.id`,
		Keys:     dedup.Sketch.Keys,
		Capacity: 1 << 20,
	})
}
