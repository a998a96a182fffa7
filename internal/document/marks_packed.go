package document

import "github.com/klauspost/compress/s2"

const (
	// packedTag starts marks that are compressed. It is no kind of mark.
	packedTag = 0xFF
	// minPackedBytes is the size from which compressing is worth it.
	minPackedBytes = 256
	// maxUnpackedBytes keeps damaged marks from asking for gigabytes. Larger ones are not packed.
	maxUnpackedBytes = 64 << 20
)

// Packed returns the marks in a form that takes about half the room where there are
// many links. They read the same, but only unpacked marks can be compared byte by byte.
func (m Marks) Packed() Marks {
	if len(m) < minPackedBytes || len(m) > maxUnpackedBytes {
		return m
	}
	return append(Marks{packedTag}, s2.Encode(nil, m)...)
}

// Unpacked undoes [Marks.Packed]. It returns no marks if they are damaged.
func (m Marks) Unpacked() Marks {
	if len(m) == 0 || m[0] != packedTag {
		return m
	}
	size, err := s2.DecodedLen(m[1:])
	if err != nil || size > maxUnpackedBytes {
		return nil
	}
	unpacked, _ := s2.Decode(nil, m[1:]) // it is nil after an error
	return unpacked
}
