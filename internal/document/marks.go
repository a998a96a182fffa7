package document

import (
	"encoding/binary"
	"iter"
	"math"
)

// Marks record what a reader would copy along with a document's plain text: the
// addresses of its links, images and embeds, what is struck out, and the choices of its forms.
// They also say which parts are times. They are stored, so their encoding is part of the database's format.
//
// Each mark is a byte for its kind and a varint for its distance from the last
// one in the text. The start of a time goes on with a varint for its date. A mark
// with an address goes on with the number of one that came before, counted from
// 1, or else with 0, how much it shares with the last new one, and the rest with its length.
type Marks []byte

type markKind byte

const (
	linkEnd markKind = iota
	imageMark
	struckStart
	struckEnd
	timeStart
	timeEnd
	embedMark
	choiceMark // It stands at the end of the text, with its description as its address.
)

type mark struct {
	kind    markKind
	offset  int
	address string
	date    date
}

// Resolve returns the marks in their stored form. The function turns an address as
// written into the form in which it is compared, or into "" if it does not count.
func (m WrittenMarks) Resolve(target func(address string) string) Marks {
	const usualBytes = 24 // of a mark
	w := marksWriter{
		marks: make(Marks, 0, usualBytes*len(m.marks)), target: target, budget: m.budget,
		numbers: make([]int32, 0, len(m.addresses)),
	}
	for _, next := range m.marks {
		switch next.kind {
		case linkEnd, imageMark, embedMark, choiceMark:
			w.addAddress(next, m.addresses[next.address].in(m.attributes))
		case timeStart:
			w.add(next)
			w.addNumber(int(next.date))
		default:
			w.add(next)
		}
	}
	if len(w.marks) == 0 {
		return nil
	}
	return w.marks
}

type marksWriter struct {
	marks   Marks
	target  func(string) string
	budget  int
	offset  int32
	numbers []int32 // of the written addresses so far; 0 for one that does not count
	count   int32
	last    string // the last new address
}

func (w *marksWriter) add(m writtenMark) {
	w.addNumber(int(m.kind))
	w.addNumber(int(m.offset - w.offset))
	w.offset = m.offset
}

func (w *marksWriter) addNumber(n int) { w.marks = binary.AppendUvarint(w.marks, uint64(n)) }

func (w *marksWriter) addAddress(m writtenMark, written string) {
	w.budget -= len(written)
	if w.budget < 0 {
		return
	}
	if int(m.address) < len(w.numbers) {
		number := w.numbers[m.address]
		if number > 0 {
			w.add(m)
			w.addNumber(int(number))
		}
		return
	}
	address := written
	if m.kind != choiceMark {
		address = w.target(written)
	}
	if address == "" {
		w.numbers = append(w.numbers, 0)
		return
	}
	shared := commonPrefix(address, w.last)
	w.add(m)
	w.addNumber(0)
	w.addNumber(shared)
	w.addNumber(len(address) - shared)
	w.marks, w.last = append(w.marks, address[shared:]...), address
	w.count++
	w.numbers = append(w.numbers, w.count)
	w.budget -= len(address)
}

func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// all yields the marks of a text of the given length, up to the first that is damaged.
func (m Marks) all(textLength int) iter.Seq[mark] {
	m = m.Unpacked()
	return func(yield func(mark) bool) {
		r, budget := marksReader{rest: m, addresses: []string{""}}, addressBudget(textLength+len(m))
		for offset := 0; len(r.rest) > 0; {
			next := mark{kind: markKind(r.number(int(choiceMark)))}
			offset += r.number(textLength - offset)
			next.offset = offset
			switch next.kind {
			case linkEnd, imageMark, embedMark, choiceMark:
				next.address = r.address()
			case timeStart:
				next.date = date(r.number(math.MaxUint16))
			default:
			}
			budget -= len(next.address)
			if budget < 0 {
				next.address = ""
			}
			if r.isDamaged || !yield(next) {
				return
			}
		}
	}
}

type marksReader struct {
	rest      []byte
	addresses []string // by their numbers
	isDamaged bool
}

func (r *marksReader) number(limit int) int {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || value > uint64(limit) {
		r.isDamaged = true
		return 0
	}
	r.rest = r.rest[size:]
	return int(value)
}

func (r *marksReader) address() string {
	number := r.number(len(r.addresses) - 1)
	if number > 0 {
		return r.addresses[number]
	}
	last := r.addresses[len(r.addresses)-1]
	shared, size := r.number(len(last)), r.number(len(r.rest))
	if size > len(r.rest) {
		r.isDamaged = true
		return ""
	}
	address := last[:shared] + string(r.rest[:size])
	r.rest, r.addresses = r.rest[size:], append(r.addresses, address)
	return address
}
