package pdfium

import "github.com/edsrzf/mmap-go"

// memory backs an instance with a mapping outside Go's heap. Only the pages in
// use take room, growing copies nothing, and all is returned when a file is done.
type memory struct {
	limit     int
	mapped    mmap.MMap
	exhausted bool
}

func (m *memory) reserve() (err error) {
	m.mapped, err = mmap.MapRegion(nil, m.limit, mmap.RDWR, mmap.ANON, 0)
	return err
}

func (m *memory) release() { _ = m.mapped.Unmap() } // fails only for what is no mapping

// Reallocate implements wazero's LinearMemory.
func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(len(m.mapped)) {
		m.exhausted = true
		return nil
	}
	return m.mapped[:size:size]
}

// Free implements wazero's LinearMemory. It leaves the work to release, since
// go-pdfium may still read the memory of an instance that was stopped.
func (m *memory) Free() {}
