package dupserver

// bloomBits gives a crawl of a million pages one false positive in forty, in 8 MiB for all ranges.
const bloomBits = 1 << 20

// bloomFilter covers the keys of one range of the near index. Keys
// are hashes already, so two slices of one serve as its positions.
type bloomFilter [bloomBits / 64]uint64

func keyPositions(key int64) [2]int64 {
	return [2]int64{key & (bloomBits - 1), key >> 20 & (bloomBits - 1)}
}

// add does nothing to a nil filter.
func (f *bloomFilter) add(key int64) {
	if f != nil {
		for _, bit := range keyPositions(key) {
			f[bit/64] |= 1 << (bit % 64)
		}
	}
}

// lacks reports whether a key has certainly never been added. A nil filter knows nothing.
func (f *bloomFilter) lacks(key int64) bool {
	at := keyPositions(key)
	return f != nil && f[at[0]/64]>>(at[0]%64)&(f[at[1]/64]>>(at[1]%64))&1 == 0
}
