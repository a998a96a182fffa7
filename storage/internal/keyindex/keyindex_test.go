package keyindex

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite/sqlitetest"
)

const capacity = 64

// threeKeys gives each value keys of its own.
func threeKeys(value uint64) []uint64 {
	random := rand.New(rand.NewPCG(value, 0))
	return []uint64{random.Uint64(), random.Uint64(), random.Uint64()}
}

// withIndex runs a test in one transaction, on an empty table item. Each call of open stands for a new process.
func withIndex(t *testing.T, keys func(uint64) []uint64, test func(db *sqlite.Conn, open func() *Index[uint64])) {
	t.Helper()
	db := sqlitetest.Open(t)
	source := Source[uint64]{Table: "_class_key", Rows: `SELECT id, value FROM item WHERE id > ? ORDER BY id`, Keys: keys, Capacity: capacity}
	err := db.Transact(func() {
		db.Script(`CREATE TABLE item (id INTEGER PRIMARY KEY, value INTEGER)`)
		test(db, func() *Index[uint64] { return New(db, source) })
	})
	if err != nil {
		t.Fatal(err)
	}
}

func wantExactlyTheItems(t *testing.T, x *Index[uint64]) {
	t.Helper()
	var keys int64
	for scan := range x.db.Rows(`SELECT id, value FROM item`) {
		var (
			id    int64
			value uint64
		)
		scan(&id, &value)
		if got := x.Find(value); !slices.Equal(got, []int64{id}) {
			t.Fatalf("the value of row %d finds %v", id, got)
		}
		keys += int64(len(threeKeys(value)))
	}
	if got := x.db.Int(`SELECT count(*) FROM _class_key`) + int64(x.buffered); got != keys {
		t.Fatalf("the index has %d entries for %d keys", got, keys)
	}
}

// Rows come, change and go, so ids are used again on both sides of each range's last write.
func TestEveryRowIsFoundWhereverItsKeysAre(t *testing.T) {
	withIndex(t, threeKeys, func(db *sqlite.Conn, open func() *Index[uint64]) {
		x, random := open(), rand.New(rand.NewPCG(3, 3))
		for step := range int64(200) {
			if step%7 == 0 {
				x = open()
			}
			id := 1 + step/3 + random.Int64N(10)
			if value := db.Int(`DELETE FROM item WHERE id = ? RETURNING value`, id); value != 0 {
				x.Remove(id, uint64(value))
			}
			if random.IntN(4) > 0 {
				db.Exec(`INSERT INTO item VALUES (?, ?)`, id, step+1)
				x.Add(id, uint64(step+1))
			}
			wantExactlyTheItems(t, x)
		}
		if db.Int(`SELECT count(*) FROM _class_key`) == 0 {
			t.Error("no key reached the table")
		}
	})
}

func TestAnIndexOverExistingRowsIsBuiltInBoundedMemory(t *testing.T) {
	withIndex(t, threeKeys, func(db *sqlite.Conn, open func() *Index[uint64]) {
		for value := range 1000 {
			db.Exec(`INSERT INTO item (value) VALUES (?)`, value)
		}
		for range 2 {
			x := open()
			if wantExactlyTheItems(t, x); x.buffered > 2*capacity {
				t.Errorf("%d keys are in memory", x.buffered)
			}
		}
	})
}

func TestAKeyHoldsFewRows(t *testing.T) {
	const shared = 42 << 40
	withIndex(t, func(value uint64) []uint64 { return append(threeKeys(value), shared) }, func(_ *sqlite.Conn, open func() *Index[uint64]) {
		x := open()
		for id := int64(1); id <= 500; id++ {
			x.Add(id, uint64(id))
		}
		if got := len(x.Find(0)); got < MaxPerKey || got > 2*MaxPerKey {
			t.Errorf("the shared key finds %d rows", got)
		}
	})
}

func TestAClearedIndexStaysEmptyAfterARestart(t *testing.T) {
	withIndex(t, threeKeys, func(db *sqlite.Conn, open func() *Index[uint64]) {
		db.Exec(`INSERT INTO item VALUES (1, 7)`)
		open().Clear(1)
		if got := open().Find(7); len(got) > 0 {
			t.Errorf("it finds %v", got)
		}
	})
}
