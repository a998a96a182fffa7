package dupserver

import (
	"maps"
	"slices"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const (
	// classesPerKey bounds the work for a page, however many share its template.
	// It holds for the table, and again for the buffer.
	classesPerKey = 8

	// bandKeyBits is what SQLite stores in six bytes. A chance match costs only a comparison.
	bandKeyBits     = 47
	bandRanges      = 64
	keysPerRange    = 1 << bandKeyBits / bandRanges
	maxBufferedKeys = 128 << 10

	// metaIndexed is nearIndex.written.
	metaIndexed sqlite.Meta[[bandRanges]int64] = "indexed"
)

// nearIndex finds the classes whose canonical shares a key with a sketch.
//
// Keys are random, so in a large table each new one would dirty a page of its
// own. They wait in a buffer instead, and are written a range at a time. A crash
// loses nothing: the buffer is filled again from the sketches of the classes
// that are newer than their range's last write. Most keys are in no class yet,
// and a Bloom filter saves searching the table for those.
type nearIndex struct {
	db       *sqlite.Conn
	written  [bandRanges]int64             // the classes up to this id are in the table
	buffer   [bandRanges]map[int64][]int64 // the later ones, by key
	filters  [bandRanges]*bloomFilter      // of the table; nil until this process has written the range
	capacity int
}

func openNearIndex(db *sqlite.Conn) *nearIndex {
	x := &nearIndex{db: db, written: metaIndexed.Load(db), capacity: maxBufferedKeys}
	for scan := range db.Rows(`SELECT k.id, sketch FROM class k JOIN content c ON c.id = k.content WHERE k.id > ?`,
		slices.Min(x.written[:])) {
		var (
			class  int64
			sketch dedup.Sketch
		)
		scan(&class, &sketch)
		for _, key := range bandKeys(sketch) {
			if class > x.written[rangeOf(key)] {
				x.addToBuffer(key, class)
			}
		}
	}
	return x
}

// candidates returns the classes in the order of their ids.
func (x *nearIndex) candidates(sketch dedup.Sketch) (classes []int64) {
	for _, key := range bandKeys(sketch) {
		classes = slices.Concat(classes, x.stored(key), x.buffer[rangeOf(key)][key])
	}
	slices.Sort(classes)
	return slices.Compact(classes)
}

// stored returns the classes that the table has under a key.
func (x *nearIndex) stored(key int64) []int64 {
	if r := rangeOf(key); x.written[r] == 0 || x.filters[r].lacks(key) {
		return nil
	}
	return x.db.IDs(`SELECT class FROM band WHERE key = ?`, key)
}

// add indexes a stored class under its canonical's sketch.
func (x *nearIndex) add(class int64, sketch dedup.Sketch) {
	for _, key := range bandKeys(sketch) {
		if class > x.written[rangeOf(key)] {
			x.addToBuffer(key, class)
		} else {
			x.write(key, class)
		}
	}
	x.flushIfFull()
}

func (x *nearIndex) remove(class int64, sketch dedup.Sketch) {
	for _, key := range bandKeys(sketch) {
		r := rangeOf(key)
		if class <= x.written[r] {
			x.db.Exec(`DELETE FROM band WHERE key = ? AND class = ?`, key, class)
		} else if rest := slices.DeleteFunc(x.buffer[r][key], func(c int64) bool { return c == class }); len(rest) > 0 {
			x.buffer[r][key] = rest
		} else {
			delete(x.buffer[r], key)
		}
	}
}

// clear empties the index. The present classes count as written, so that their
// keys do not come back into the buffer after a restart.
func (x *nearIndex) clear() {
	x.db.Exec(`DELETE FROM band`)
	last := x.db.Int(`SELECT max(id) FROM class`)
	for r := range bandRanges {
		x.written[r], x.buffer[r], x.filters[r] = last, nil, new(bloomFilter)
	}
	metaIndexed.Store(x.db, x.written)
}

func (x *nearIndex) addToBuffer(key, class int64) {
	r := rangeOf(key)
	if x.buffer[r] == nil {
		x.buffer[r] = map[int64][]int64{}
	}
	if classes := x.buffer[r][key]; len(classes) < classesPerKey {
		x.buffer[r][key] = append(classes, class)
	}
}

func (x *nearIndex) write(key, class int64) {
	if len(x.stored(key)) < classesPerKey {
		x.db.Exec(`INSERT OR IGNORE INTO band VALUES (?, ?)`, key, class)
		x.filters[rangeOf(key)].add(key)
	}
}

// flushIfFull writes the range that has waited longest, if the buffer is full.
func (x *nearIndex) flushIfFull() {
	held := 0
	for _, keys := range x.buffer {
		held += len(keys)
	}
	if held <= x.capacity {
		return
	}
	r := int64(slices.Index(x.written[:], slices.Min(x.written[:])))
	if x.filters[r] == nil {
		x.filters[r] = new(bloomFilter)
		for _, key := range x.db.IDs(`SELECT key FROM band WHERE key >= ? AND key < ?`, r*keysPerRange, (r+1)*keysPerRange) {
			x.filters[r].add(key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(x.buffer[r])) {
		for _, class := range x.buffer[r][key] {
			x.write(key, class)
		}
	}
	x.buffer[r], x.written[r] = nil, max(x.written[r], x.db.Int(`SELECT max(id) FROM class`))
	metaIndexed.Store(x.db, x.written)
}

func rangeOf(key int64) int64 { return key / keysPerRange }

func bandKeys(sketch dedup.Sketch) []int64 {
	whole := sketch.Keys()
	keys := make([]int64, len(whole))
	for i, key := range whole {
		keys[i] = int64(key >> (64 - bandKeyBits))
	}
	return keys
}
