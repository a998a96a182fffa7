package document

import (
	"bytes"
	"strings"
)

// A Snapshot is what is kept of a document to tell whether it changes, and how.
type Snapshot struct {
	Text  string
	Marks Marks
}

// Same reports whether a later snapshot differs in nothing but relative times.
func (s Snapshot) Same(other Snapshot) bool {
	if s.Text == other.Text && bytes.Equal(s.Marks, other.Marks) {
		return true
	}
	times, otherTimes := s.times(), other.times()
	var aged []bool
	if len(times) == len(otherTimes) {
		for i := range times {
			aged = append(aged, !times[i].differsFrom(otherTimes[i]))
		}
	}
	return equalButForRelativeTimes(s.annotate(aged), other.annotate(aged))
}

// Annotated returns the text with its marks written out for people: a link
// <address>, an [image <address>], [embedded <address>], and ~~what is struck out~~.
func (s Snapshot) Annotated() string { return s.annotate(nil) }

// annotate leaves out the text of the nth time if omitted[n] is set.
func (s Snapshot) annotate(omitted []bool) string {
	if len(s.Marks) == 0 {
		return s.Text
	}
	var out strings.Builder
	out.Grow(len(s.Text) + 2*len(s.Marks))
	done, isOmitting := 0, false
	for m := range s.Marks.all(len(s.Text)) {
		if !isOmitting {
			out.WriteString(s.Text[done:m.offset])
		}
		done = m.offset
		switch m.kind {
		case linkEnd:
			out.WriteString(" <" + printable(m.address) + ">")
		case imageMark:
			writeObject(&out, "image", m)
		case embedMark:
			writeObject(&out, "embedded", m)
		case struckStart, struckEnd:
			out.WriteString("~~")
		case timeStart:
			if len(omitted) > 0 {
				isOmitting, omitted = omitted[0], omitted[1:]
			}
		case timeEnd:
			isOmitting = false
		}
	}
	return out.String() + s.Text[done:]
}

// writeObject writes a mark that has no text, with a space between it and the text.
func writeObject(out *strings.Builder, name string, m mark) {
	if out.Len() > 0 {
		out.WriteByte(' ')
	}
	out.WriteString("[" + name + " <" + printable(m.address) + ">]")
	if m.offset == 0 {
		out.WriteByte(' ')
	}
}

// printable makes an address one word of valid text.
func printable(address string) string {
	return strings.Map(func(r rune) rune {
		if !isVisible(r) {
			return '_'
		}
		return r
	}, address)
}

// times returns the parts of the text that the markup calls times.
func (s Snapshot) times() (times []shownTime) {
	var start mark
	for m := range s.Marks.all(len(s.Text)) {
		switch m.kind {
		case timeStart:
			start = m
		case timeEnd:
			times = append(times, shownTime{s.Text[start.offset:m.offset], start.date})
		default:
		}
	}
	return times
}
