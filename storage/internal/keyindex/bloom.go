package keyindex

// bloomFilter covers the keys of one range of a table. Keys are hashes already,
// so two slices of a key's bits serve as its positions. Its length is a power
// of two, up to 2^14.
type bloomFilter []uint64

func (f bloomFilter) positions(key int64) [2]int64 {
	mask := int64(len(f))*64 - 1
	return [2]int64{key & mask, key >> 20 & mask}
}

// add does nothing to a nil filter.
func (f bloomFilter) add(key int64) {
	if f != nil {
		for _, bit := range f.positions(key) {
			f[bit/64] |= 1 << (bit % 64)
		}
	}
}

// lacks reports whether a key has certainly never been added. A nil filter knows nothing.
func (f bloomFilter) lacks(key int64) bool {
	at := f.positions(key)
	return f != nil && f[at[0]/64]>>(at[0]%64)&(f[at[1]/64]>>(at[1]%64))&1 == 0
}
