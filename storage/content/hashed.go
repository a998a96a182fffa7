package content

import (
	"encoding/binary"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/keyindex"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// hashedTable is the table body or text, whose rows are an id, a hash and a value.
type hashedTable struct {
	db    *sqlite.Conn
	index *keyindex.Index[[]byte]

	matchSQL, insertSQL, deleteSQL string
}

// newHashedTable takes an SQL condition that holds if nothing uses the row ?1.
func newHashedTable(db *sqlite.Conn, table, unused string) *hashedTable {
	hashes := table + ` INDEXED BY ` + table + `_hash`
	return &hashedTable{
		db: db,
		index: keyindex.New(db, keyindex.Source[[]byte]{
			Table: table + "_key", Rows: `SELECT id, hash FROM ` + hashes + ` WHERE id > ? ORDER BY id`, Keys: keyOfHash, Capacity: 1 << 17,
		}),
		matchSQL:  `SELECT id FROM ` + hashes + ` WHERE id = ? AND hash = ?`,
		insertSQL: `INSERT OR FAIL INTO ` + table + ` VALUES (NULL, ?, ?)`,
		deleteSQL: `DELETE FROM ` + table + ` WHERE id = ?1 AND ` + unused + ` RETURNING hash`,
	}
}

func keyOfHash(hash []byte) []uint64 {
	if len(hash) != len(visit.Hash{}) { // in a damaged file
		return nil
	}
	return []uint64{binary.BigEndian.Uint64(hash)}
}

// find returns 0 if no row has the hash.
func (t *hashedTable) find(hash visit.Hash) int64 {
	for _, id := range t.index.Find(hash[:]) {
		if t.db.Int(t.matchSQL, id, hash[:]) != 0 {
			return id
		}
	}
	return 0
}

func (t *hashedTable) add(hash visit.Hash, value any) int64 {
	id := t.db.Insert(t.insertSQL, hash[:], value)
	t.index.Add(id, hash[:])
	return id
}

// free deletes a row if nothing uses it.
func (t *hashedTable) free(id int64) {
	var hash []byte
	if id != 0 && t.db.Get(t.deleteSQL, sqlite.Args{id}, &hash) {
		t.index.Remove(id, hash)
	}
}
