package dedup

import (
	"bytes"
	"slices"
)

// maxNameWords bounds the hashes of a name. The last one covers all further words.
const maxNameWords = 48

// nameOf hashes the words of a headline or a title. A word that comes again gets another hash.
func nameOf(text []byte) (name hashes) {
	var buf [512]word // No headline or title has more.
	for _, w := range firstWords(identifyingPart(text), buf[:]) {
		if len(name) == maxNameWords {
			name[maxNameWords-1] = short(combine(uint64(name[maxNameWords-1]), uint64(w)))
			continue
		}
		hash := short(uint64(w))
		for slices.Contains(name, hash) {
			hash++
		}
		name = append(name, hash)
	}
	return name
}

// identifyingPart returns the number of a headline such as "9.1. Boot", "Chapter 9. Services"
// or "9장. 서비스", since a translation keeps that. Of any other headline it returns all.
func identifyingPart(headline []byte) []byte {
	position := 0
	for field := range bytes.FieldsSeq(headline) {
		number, hasDot := bytes.CutSuffix(field, []byte("."))
		number, isChapter := bytes.CutSuffix(number, []byte("장"))
		isNoCount := position == 1 || isChapter || bytes.ContainsRune(number, '.') // as in "10. The last of our tips"
		if hasDot && isSectionNumber(number) && isNoCount {
			return number
		}
		position++
		if position == 2 {
			break
		}
	}
	return headline
}

// isSectionNumber accepts "9", "9.1", "B" and "B.2".
func isSectionNumber(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	startsWell := between(rune(text[0]), 'A', 'Z') || between(rune(text[0]), '0', '9')
	return startsWell && len(bytes.Trim(text[1:], ".0123456789")) == 0
}

// withoutSiteName returns what a title has before "| Shop" or "— Manual 2.1".
func withoutSiteName(title []byte) []byte {
	for _, separator := range [...]string{"|", "｜", " - ", " – ", " — ", " · ", " :: ", " » ", " « "} {
		title, _, _ = bytes.Cut(title, []byte(separator))
	}
	return title
}

// A relation says how two headlines, or two titles, compare.
type relation uint8

const (
	equal relation = iota
	// extended names are such as "Kestrels" and "Print: Kestrels".
	extended
	// series names share a third of their words and each have others, as "Kettle, red" and "Kettle, blue" do.
	series
	// unrelated names may be those of different pages, or of a retitled copy.
	unrelated
)

func relate(a, b hashes) relation {
	ownA, ownB := a.missingFrom(b), b.missingFrom(a)
	switch {
	case ownA+ownB == 0, min(len(a), len(b)) == 0: // A page without a name has no other one.
		return equal
	case ownA == 0 || ownB == 0:
		return extended
	case 3*ownA <= 2*len(a) || 3*ownB <= 2*len(b):
		return series
	}
	return unrelated
}

// differ reports whether each of two names has words of its own.
func (r relation) differ() bool { return r == series || r == unrelated }
