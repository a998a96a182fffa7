package document

// WrittenMarks are a document's marks with their addresses as written. They take far
// less memory than the Document, and serve every URL at which it is found.
type WrittenMarks struct {
	marks      []writtenMark
	addresses  []span // distinct, in the order of their first marks
	attributes string
	budget     int // see addressBudget
}

type writtenMark struct {
	kind    markKind
	date    date
	offset  int32
	address int32 // an index into addresses
}

// Size estimates the bytes of memory that the marks take.
func (m WrittenMarks) Size() int {
	const perMark, perAddress = 12, 8
	return len(m.attributes) + perMark*cap(m.marks) + perAddress*cap(m.addresses)
}

// WrittenMarks returns the document's marks.
func (d *Document) WrittenMarks() WrittenMarks {
	const usualAddressBytes, mostExpected = 40, 4096
	expected, budget := min(len(d.attributes)/usualAddressBytes, mostExpected), addressBudget(len(d.text)+len(d.attributes))
	f := marksFinder{
		WrittenMarks: WrittenMarks{make([]writtenMark, 0, expected), make([]span, 0, expected), d.attributes, budget},
		indexes:      make(map[string]int32, expected), room: budget,
	}
	last := new(run)
	for i := range d.runs {
		r := &d.runs[i]
		if r.gap != noGap && r.style&timed == 0 {
			continue // so that neighbours of one style are one piece, however the markup divides them
		}
		f.endStyles(last, &r.format)
		started := r.style &^ last.style
		if started&struck != 0 {
			f.add(struckStart, r.text.start)
		}
		if r.style&timed != 0 && !r.isSameTime(last.format) {
			f.marks = append(f.marks, writtenMark{kind: timeStart, offset: r.text.start, date: r.date})
		}
		if r.style&embedded != 0 {
			f.addAddress(embedMark, r.text.start, r.image)
		} else if !r.image.isEmpty() {
			f.addAddress(imageMark, r.text.start, r.image)
		}
		last = r
	}
	f.endStyles(last, new(format))
	for _, choice := range d.choices {
		f.addAddress(choiceMark, int32(len(d.text)), choice)
	}
	return f.WrittenMarks
}

type marksFinder struct {
	WrittenMarks
	indexes map[string]int32 // into addresses
	room    int              // what is left of the budget
}

// endStyles marks what a run has and the next one lacks.
func (f *marksFinder) endStyles(last *run, next *format) {
	if last.style&timed != 0 && !next.isSameTime(last.format) {
		f.add(timeEnd, last.text.end)
	}
	if !last.link.isEmpty() && last.link != next.link && last.link.in(f.attributes) != next.link.in(f.attributes) {
		f.addAddress(linkEnd, last.text.end, last.link)
	}
	if last.style&^next.style&struck != 0 {
		f.add(struckEnd, last.text.end)
	}
}

func (f *marksFinder) add(kind markKind, offset int32) {
	f.marks = append(f.marks, writtenMark{kind: kind, offset: offset})
}

func (f *marksFinder) addAddress(kind markKind, offset int32, address span) {
	written := address.in(f.attributes)
	f.room -= len(written)
	if f.room < 0 {
		return
	}
	i, seen := f.indexes[written]
	if !seen {
		i = int32(len(f.addresses))
		f.indexes[written], f.addresses = i, append(f.addresses, address)
	}
	f.marks = append(f.marks, writtenMark{kind: kind, offset: offset, address: i})
}
