package seeds

import (
	"slices"
	"strings"
	"unicode"
)

// header is a row of labels, with the column that it shows to hold the URLs.
type header struct {
	row
	column int
	named  bool // its label is URL or the like
	proven bool // and there are URLs below that label, which could otherwise be a value such as "Website"
}

// findHeader looks among the rows without an address that stand above the data. They may be
// titles, the header, or data that lacks its URL. LikeliestColumn serves if no label names one.
func findHeader(rows []row, likeliestColumn int) (best header, found bool) {
	for i, r := range rows {
		if r.hasAddress() && found {
			break
		}
		h, ok := asHeader(r, rows[:i], rows[i+1:], likeliestColumn)
		if ok && (!found || h.beats(best)) {
			best, found = h, true
		}
	}
	return best, found
}

// asHeader reports whether a row can be the header. It cannot if that would hide data above it.
func asHeader(r row, above, below []row, likeliestColumn int) (h header, ok bool) {
	areLabels := !r.hasAddress() && (r.filled() > 1 || slices.ContainsFunc(r.cells, namesURLs))
	addressesAbove := count(above, row.hasAddress)
	if !areLabels || addressesAbove > count(below, row.hasAddress) {
		return header{}, false
	}
	h = header{row: r, named: true}
	column, hasURLs := bestColumn(below, func(column int) bool { return namesURLs(r.cell(column)) })
	emptyColumn := slices.IndexFunc(r.cells, namesOnlyURLs)
	switch {
	case hasURLs:
		h.column, h.proven = column, true
	case emptyColumn >= 0 && r.filled() > 1 && addressesAbove == 0:
		h.column = emptyColumn // its first URL may come after the rows that were looked at
	default:
		h.column, h.named = likeliestColumn, false
	}
	return h, !slices.ContainsFunc(above, h.fits)
}

// fits reports whether a row is data. A title may mention a host, but has fewer cells.
func (h header) fits(r row) bool {
	width := h.filled()
	if !h.named {
		width = min(width, 2)
	}
	return isAddress(r.cell(h.column)) && r.filled() >= width
}

// beats reports whether a row is more likely the header than one above it.
func (h header) beats(above header) bool {
	switch {
	case h.proven != above.proven:
		return h.proven
	case h.isComment != above.isComment:
		return above.isComment
	case h.filled() != above.filled():
		return h.filled() > above.filled()
	}
	// If nothing tells them apart, the lower one is taken for data, so that it is reported.
	return h.proven
}

// namesURLs reports whether a label may stand above URLs. An address, for one, may also be a street's.
func namesURLs(label string) bool {
	switch singular(label) {
	case "address", "addresse", "link", "loc", "page", "toppage", "seed", "site", "domain", "host":
		return true
	}
	return namesOnlyURLs(label)
}

func namesOnlyURLs(label string) bool {
	switch singular(label) {
	case "url", "uri", "pageurl", "seedurl", "starturl", "siteurl", "website", "webaddress", "homepage", "landingpage":
		return true
	}
	return false
}

// singular returns a label's letters in lower case, without the s of a plural.
func singular(label string) string {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, label)
	if strings.HasSuffix(letters, "ss") {
		return letters
	}
	return strings.TrimSuffix(letters, "s")
}
