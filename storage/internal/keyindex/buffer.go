package keyindex

import "slices"

// buffer holds the ids under each key of one range. Nearly every key has one
// id, and a map of plain numbers leaves the garbage collector nothing to scan.
type buffer struct {
	first map[int64]int64
	more  map[int64][]int64
}

func (b *buffer) appendIDs(ids []int64, key int64) []int64 {
	if id, ok := b.first[key]; ok {
		return append(append(ids, id), b.more[key]...)
	}
	return ids
}

func (b *buffer) add(key, id int64) {
	if b.first == nil {
		b.first, b.more = map[int64]int64{}, map[int64][]int64{}
	}
	first, ok := b.first[key]
	if !ok {
		b.first[key] = id
		return
	}
	more := b.more[key]
	isKnown := id == first || slices.Contains(more, id)
	if !isKnown && 1+len(more) < MaxPerKey {
		b.more[key] = append(more, id)
	}
}

func (b *buffer) remove(key, id int64) {
	ids := b.appendIDs(nil, key)
	delete(b.first, key)
	delete(b.more, key)
	for _, other := range ids {
		if other != id {
			b.add(key, other)
		}
	}
}
