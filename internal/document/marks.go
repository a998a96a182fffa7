package document

import (
	"encoding/binary"
	"iter"
)

// Marks record what a reader would copy along with a document's plain text: the
// addresses of its links and images, and what is struck out. They also say which
// parts are times. They are stored, so their encoding is part of the database's format.
//
// Each mark is a byte for its kind and a varint for its distance from the last
// one in the text. That of a link or image goes on with two varints and some
// bytes: how much its address shares with the last address, and the rest.
type Marks []byte

type markKind byte

const (
	linkEnd markKind = iota
	imageMark
	struckStart
	struckEnd
	timeStart
	dateStart // of a time whose text has the day of the month that its markup gives
	timeEnd
)

type mark struct {
	kind    markKind
	offset  int
	address string
}

// Marks returns the document's marks. The function turns an address as written
// into the form in which it is compared, or into "" if it does not count.
func (d *Document) Marks(target func(address string) string) Marks {
	w := marksWriter{target: target, budget: addressBudget(len(d.text) + len(d.attributes))}
	var last run
	for i, r := range d.runs {
		if r.gap != noGap && r.style&timed == 0 {
			continue // so that neighbours of one style are one piece, however the markup divides them
		}
		w.endStyles(d, last, r.format)
		if started := r.style &^ last.style; started&struck != 0 {
			w.add(struckStart, r.text.start)
		}
		if r.style&timed != 0 && !r.isSameTime(last.format) {
			w.add(d.kindOfTime(d.runs[i:]), r.text.start)
		}
		if !r.image.isEmpty() {
			w.addAddress(imageMark, r.text.start, r.image.in(d.attributes))
		}
		last = r
	}
	w.endStyles(d, last, format{})
	return w.marks
}

// kindOfTime judges the time that starts with the first of the runs.
func (d *Document) kindOfTime(runs []run) markKind {
	n := 1
	for n < len(runs) && runs[n].isSameTime(runs[0].format) {
		n++
	}
	if showsDay(d.textOfRuns(runs[:n]), runs[0].day) {
		return dateStart
	}
	return timeStart
}

type marksWriter struct {
	marks   Marks
	target  func(string) string
	budget  int
	offset  int32
	address string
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
	w.marks = binary.AppendUvarint(append(w.marks, byte(kind)), uint64(offset-w.offset))
	w.offset = offset
}

func (w *marksWriter) addAddress(kind markKind, offset int32, written string) {
	if w.budget < 0 {
		return
	}
	address := w.target(written)
	if w.budget -= len(address) + len(written); address == "" {
		return
	}
	shared := commonPrefix(address, w.address)
	w.add(kind, offset)
	w.marks = binary.AppendUvarint(binary.AppendUvarint(w.marks, uint64(shared)), uint64(len(address)-shared))
	w.marks, w.address = append(w.marks, address[shared:]...), address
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
		rest, isDamaged := m, false
		number := func(limit int) int {
			value, size := binary.Uvarint(rest)
			if size <= 0 || value > uint64(limit) {
				isDamaged = true
				return 0
			}
			rest = rest[size:]
			return int(value)
		}
		for next := (mark{}); len(rest) > 0; {
			next.kind = markKind(number(int(timeEnd)))
			next.offset += number(textLength - next.offset)
			if next.kind == linkEnd || next.kind == imageMark {
				shared, size := number(len(next.address)), number(len(m))
				if size > len(rest) {
					return
				}
				next.address, rest = next.address[:shared]+string(rest[:size]), rest[size:]
			}
			if isDamaged || !yield(next) {
				return
			}
		}
	}
}
