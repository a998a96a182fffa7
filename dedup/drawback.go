package dedup

// drawbacks is a set of reasons for which a member makes a poor canonical. Each
// outweighs all that come before it, so sets compare as numbers.
type drawbacks uint8

const (
	undeclared drawbacks = 1 << iota
	isFile
	namesAnother
	keepsFailing
	noIndex // the worst, since such a canonical hides its whole class from the documents
)

func (m Member) drawbacks() (d drawbacks) {
	switch {
	case m.NoIndex:
		d = noIndex
	case m.Lost:
		d = keepsFailing
	case m.Declared != 0:
		d = namesAnother
	}
	if m.File {
		d |= isFile
	}
	if !m.NamesItself {
		d |= undeclared
	}
	return d
}

// YieldsTo returns why a member loses to another whatever their ranks, as words
// that can follow "it". It returns "" if rank decides, or the other one yields.
//
// A member that is noindex, keeps failing or names another member steps aside.
// Of the rest, HTML beats a file, and then a page that names itself in
// rel=canonical beats one that does not.
func (m Member) YieldsTo(other Member) (reason string) {
	if m.drawbacks() <= other.drawbacks() {
		return ""
	}
	switch own := m.drawbacks() &^ other.drawbacks(); {
	case own >= noIndex:
		return "is noindex"
	case own >= keepsFailing:
		return "keeps failing"
	case own >= namesAnother:
		return "names another member in rel=canonical"
	case own >= isFile:
		return "is a file, and another member is HTML"
	}
	return "does not name itself in rel=canonical, and another member does"
}
