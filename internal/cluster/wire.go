package cluster

import (
	"encoding/binary"
	"errors"
)

// maxItems bounds the lists of one message together, so that a short message
// cannot claim much memory. A page has at most 100,000 links.
const maxItems = 1 << 20

var errMalformed = errors.New("the message is malformed")

// wire writes or reads a message. One function lists a type's fields for both
// directions, so the two cannot disagree. After a fault, reading finds zeros.
type wire struct {
	data    []byte // written so far, or left to read
	reading bool
	items   uint64
	faulty  bool
}

func encode[T any](value *T, fields func(*wire, *T), sizeHint int) []byte {
	w := wire{data: make([]byte, 0, sizeHint)}
	fields(&w, value)
	return w.data
}

// decode returns a value whose byte slices share memory with data.
func decode[T any](data []byte, fields func(*wire, *T)) (*T, error) {
	w, value := wire{data: data, reading: true}, new(T)
	fields(&w, value)
	if w.faulty || len(w.data) > 0 {
		return nil, errMalformed
	}
	return value, nil
}

func (w *wire) fail() { w.data, w.faulty = nil, true }

func number[N ~int | ~int64 | ~uint8 | ~uint64](w *wire, n *N) {
	if !w.reading {
		w.data = binary.AppendUvarint(w.data, uint64(*n))
		return
	}
	value, size := binary.Uvarint(w.data)
	if size <= 0 || uint64(N(value)) != value {
		w.fail()
		return
	}
	*n, w.data = N(value), w.data[size:]
}

func flag(w *wire, b *bool) {
	var n uint8
	if *b {
		n = 1
	}
	if number(w, &n); w.reading {
		*b = n != 0
	}
}

// blob copies a string as it reads it, so that a URL in a cache keeps no whole message alive.
func blob[B ~string | ~[]byte](w *wire, b *B) {
	size := uint64(len(*b))
	switch number(w, &size); {
	case !w.reading:
		w.data = append(w.data, *b...)
	case size > uint64(len(w.data)):
		w.fail()
	case size > 0:
		*b, w.data = B(w.data[:size:size]), w.data[size:]
	}
}

func list[T any](w *wire, items *[]T, fields func(*wire, *T)) {
	count := uint64(len(*items))
	if number(w, &count); w.reading && count > 0 {
		if count > min(uint64(len(w.data)), maxItems-w.items) {
			w.fail()
			return
		}
		w.items += count
		*items = make([]T, count)
	}
	for i := range *items {
		fields(w, &(*items)[i])
	}
}

func optional[T any](w *wire, value **T, fields func(*wire, *T)) {
	present := *value != nil
	if flag(w, &present); !present {
		return
	}
	if w.reading {
		*value = new(T)
	}
	fields(w, *value)
}
