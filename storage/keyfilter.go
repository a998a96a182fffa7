package storage

// keyFilterBits gives a crawl of a million pages one false alarm in forty, in 8 MiB for all ranges.
const keyFilterBits = 1 << 20

// keyFilter is a Bloom filter over the keys of one range of the near index. Keys
// are hashes already, so two slices of one serve as its positions.
type keyFilter [keyFilterBits / 64]uint64

func keyPositions(key int64) [2]int64 {
	return [2]int64{key & (keyFilterBits - 1), key >> 20 & (keyFilterBits - 1)}
}

// add does nothing to a nil filter.
func (f *keyFilter) add(key int64) {
	if f != nil {
		for _, bit := range keyPositions(key) {
			f[bit/64] |= 1 << (bit % 64)
		}
	}
}

// lacks reports whether a key has certainly never been added. A nil filter knows nothing.
func (f *keyFilter) lacks(key int64) bool {
	at := keyPositions(key)
	return f != nil && f[at[0]/64]>>(at[0]%64)&(f[at[1]/64]>>(at[1]%64))&1 == 0
}
