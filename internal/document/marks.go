package document

import (
	"encoding/binary"
	"iter"
	"math"
)

// Marks record what a reader would copy along with a document's plain text: the
// addresses of its links, images and embeds, and what is struck out. They also say which
// parts are times. They are stored, so their encoding is part of the database's format.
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
)

type mark struct {
	kind    markKind
	offset  int
	address string
	date    date
}

// Marks returns the document's marks. The function turns an address as written
// into the form in which it is compared, or into "" if it does not count.
func (d *Document) Marks(target func(address string) string) Marks {
	w := marksWriter{target: target, numbers: map[string]int{}, budget: addressBudget(len(d.text) + len(d.attributes))}
	var last run
	for _, r := range d.runs {
		if r.gap != noGap && r.style&timed == 0 {
			continue // so that neighbours of one style are one piece, however the markup divides them
		}
		w.endStyles(d, last, r.format)
		if started := r.style &^ last.style; started&struck != 0 {
			w.add(struckStart, r.text.start)
		}
		if r.style&timed != 0 && !r.isSameTime(last.format) {
			w.add(timeStart, r.text.start)
			w.addNumber(int(r.date))
		}
		if r.style&embedded != 0 {
			w.addAddress(embedMark, r.text.start, r.image.in(d.attributes))
		} else if !r.image.isEmpty() {
			w.addAddress(imageMark, r.text.start, r.image.in(d.attributes))
		}
		last = r
	}
	w.endStyles(d, last, format{})
	return w.marks
}

type marksWriter struct {
	marks   Marks
	target  func(string) string
	budget  int
	offset  int32
	numbers map[string]int // of the addresses so far, as written; 0 for one that does not count
	count   int
	last    string // the last new address
}

// endStyles marks what a run has and the next one lacks.
func (w *marksWriter) endStyles(d *Document, last run, next format) {
	if last.style&timed != 0 && !next.isSameTime(last.format) {
		w.add(timeEnd, last.text.end)
	}
	if address := last.link.in(d.attributes); address != "" && last.link != next.link && address != next.link.in(d.attributes) {
		w.addAddress(linkEnd, last.text.end, address)
	}
	if last.style&^next.style&struck != 0 {
		w.add(struckEnd, last.text.end)
	}
}

func (w *marksWriter) add(kind markKind, offset int32) {
	w.addNumber(int(kind))
	w.addNumber(int(offset - w.offset))
	w.offset = offset
}

func (w *marksWriter) addNumber(n int) { w.marks = binary.AppendUvarint(w.marks, uint64(n)) }

func (w *marksWriter) addAddress(kind markKind, offset int32, written string) {
	if w.budget -= len(written); w.budget < 0 {
		return
	}
	if number, seen := w.numbers[written]; seen {
		if number > 0 {
			w.add(kind, offset)
			w.addNumber(number)
		}
		return
	}
	address := w.target(written)
	if address == "" {
		w.numbers[written] = 0
		return
	}
	shared := commonPrefix(address, w.last)
	w.add(kind, offset)
	w.addNumber(0)
	w.addNumber(shared)
	w.addNumber(len(address) - shared)
	w.marks, w.last = append(w.marks, address[shared:]...), address
	w.count++
	w.numbers[written] = w.count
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
	return func(yield func(mark) bool) {
		r, budget := marksReader{rest: m, addresses: []string{""}}, addressBudget(textLength+len(m))
		for offset := 0; len(r.rest) > 0; {
			next := mark{kind: markKind(r.number(int(embedMark)))}
			offset += r.number(textLength - offset)
			switch next.offset = offset; next.kind {
			case linkEnd, imageMark, embedMark:
				next.address = r.address()
			case timeStart:
				next.date = date(r.number(math.MaxUint16))
			default:
			}
			if budget -= len(next.address); budget < 0 {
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
	if number := r.number(len(r.addresses) - 1); number > 0 {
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
