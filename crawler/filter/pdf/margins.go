package pdf

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
)

const (
	// marginShare is the part of a page's height, at its top and its bottom, in which running heads are looked for.
	marginShare = 0.2
	// maxMarginRows is the most lines that a header or footer has.
	maxMarginRows = 3
	// maxMarginBytes is the longest line of one.
	maxMarginBytes = 300
	// headingScale is how much larger than the body a heading is at least.
	headingScale = 1.15
)

// A marginRow is a line near the top or bottom of a page that may be a running head.
type marginRow struct {
	layer     *layer
	fragments []int
	place     marginPlace
	// keys stay the same from page to page if the row repeats, with or without a page number.
	keys []string
	// offset is the page number less the page's index, if isNumber says that the row is nothing else.
	offset   int
	isNumber bool
	isHead   bool
}

// A marginPlace is where on their pages rows stand.
type marginPlace struct {
	direction pdfium.Direction
	atBottom  bool
	distance  int // from the edge
}

// dropRunningHeads removes headers, footers and page numbers: lines that are
// set apart at the edge of a page, in a place where most pages repeat their neighbours.
func dropRunningHeads(layers []layer, pages int, bodySize float32) {
	var (
		finder  = newMarginFinder(bodySize)
		margins [][]*marginRow // each from the edge inwards
		byPlace = map[marginPlace][]*marginRow{}
	)
	for i := range layers {
		for _, atBottom := range []bool{false, true} {
			rows := finder.rows(&layers[i], atBottom)
			margins = append(margins, rows)
			for _, row := range rows {
				byPlace[row.place] = append(byPlace[row.place], row)
			}
		}
	}
	offsets := map[int]bool{1: true}
	for _, rows := range byPlace {
		markRepeats(rows, pages, offsets)
	}

	dropped := map[*line]bool{}
	for _, rows := range margins {
		for _, row := range rows {
			if !row.isHead && (!row.isNumber || !offsets[row.offset]) {
				break
			}
			for _, i := range row.fragments {
				dropped[&row.layer.fragments[i]] = true
			}
		}
	}
	dropFragments(layers, dropped)
}

// dropFragments removes the given fragments, unless they are all that there is.
func dropFragments(layers []layer, dropped map[*line]bool) {
	total := 0
	for _, l := range layers {
		total += len(l.fragments)
	}
	if len(dropped) == total { // such as a sheet of labels
		return
	}
	for i := range layers {
		var kept []line
		for j, fragment := range layers[i].fragments {
			if !dropped[&layers[i].fragments[j]] {
				kept = append(kept, fragment)
			}
		}
		layers[i].fragments = kept
	}
}

// markRepeats finds the running heads among the rows of one place, which are in
// page order, and records how the pages are numbered.
func markRepeats(rows []*marginRow, pages int, offsets map[int]bool) {
	const reach = 2 // left and right pages may have different heads
	shared := make([]string, len(rows))
	for i, row := range rows {
		for j := i + 1; j < len(rows) && rows[j].layer.page <= row.layer.page+reach; j++ {
			k := slices.IndexFunc(row.keys, func(key string) bool { return slices.Contains(rows[j].keys, key) })
			if k >= 0 {
				shared[i], shared[j] = row.keys[k], row.keys[k]
			}
		}
	}
	repeats := len(slices.DeleteFunc(slices.Clone(shared), func(key string) bool { return key == "" }))
	if 2*repeats < len(rows) || repeats < max(min(3, pages-1), 2) {
		return
	}
	nearlyAllRepeat := repeats >= 10 && 4*repeats >= 3*len(rows) // then the rest are the heads of brief sections
	for i, row := range rows {
		row.isHead = shared[i] != "" || nearlyAllRepeat
		if offset, err := strconv.Atoi(strings.TrimPrefix(shared[i], "\x00")); err == nil {
			offsets[offset] = true
		}
	}
}

type marginFinder struct {
	bodySize           float32
	number, pageNumber *regexp.Regexp
}

func newMarginFinder(bodySize float32) marginFinder {
	const number = `\d{1,5}|\b[ivxl]{1,7}\b`
	return marginFinder{
		bodySize:   bodySize,
		number:     regexp.MustCompile(number),
		pageNumber: regexp.MustCompile(`^(?:page|seite|página|pagina|p\.|第)?[-–— ]*(` + number + `)[-–— 页頁]*(?:(?:of|von|de|di|sur|/) ?\d+)?$`),
	}
}

// rows returns the outermost rows at one edge of a layer, if a gap sets them apart from the rest.
func (f marginFinder) rows(l *layer, atBottom bool) []*marginRow {
	distance := func(i int) float32 {
		if atBottom {
			return l.box.Bottom - l.fragments[i].baseline
		}
		return l.fragments[i].baseline - l.box.Top
	}
	inwards := make([]int, len(l.fragments))
	for i := range inwards {
		inwards[i] = i
	}
	slices.SortStableFunc(inwards, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })

	var rows []*marginRow
	apart := 0
	for len(inwards) > 0 && len(rows) < maxMarginRows && distance(inwards[0]) < marginShare*l.box.Height() {
		first, count := inwards[0], 1
		size := l.fragments[first].size
		for count < len(inwards) && distance(inwards[count])-distance(first) < size/2 {
			count++
		}
		row := &marginRow{layer: l, fragments: inwards[:count], place: marginPlace{l.direction, atBottom, int(distance(first) / 2)}}
		f.describe(row)
		rows, inwards = append(rows, row), inwards[count:]
		if len(inwards) == 0 || distance(inwards[0])-distance(first) > 1.6*size {
			apart = len(rows)
		}
	}
	return rows[:apart]
}

// describe sets a row's keys. A row that is too large or too long for a running head gets none.
func (f marginFinder) describe(row *marginRow) {
	fragments, page := row.layer.fragments, row.layer.page
	slices.SortFunc(row.fragments, func(a, b int) int { return cmp.Compare(fragments[a].box.Left, fragments[b].box.Left) })
	var parts []string
	isLarge := false
	for _, i := range row.fragments {
		if fragments[i].tag.Heading != 0 || fragments[i].tag.Table != 0 {
			return
		}
		parts, isLarge = append(parts, strings.ToLower(fragments[i].text())), isLarge || fragments[i].size > 1.25*f.bodySize
	}
	text := strings.Join(parts, " ")
	if isLarge || len(text) > maxMarginBytes {
		return
	}
	for _, part := range []string{parts[0], parts[len(parts)-1]} {
		match := f.pageNumber.FindStringSubmatch(part)
		if match != nil {
			row.offset, row.isNumber = valueOf(match[1])-page, len(parts) == 1
			row.keys = append(row.keys, fmt.Sprint("\x00", row.offset))
		}
	}
	row.keys = append(row.keys, text)
	for _, at := range f.number.FindAllStringIndex(text, 8) {
		row.keys = append(row.keys, fmt.Sprint(text[:at[0]], "\x00", valueOf(text[at[0]:at[1]])-page, "\x00", text[at[1]:]))
	}
}

// valueOf reads digits, or a Roman numeral in lower case.
func valueOf(number string) (value int) {
	if value, err := strconv.Atoi(number); err == nil {
		return value
	}
	previous := 0
	for _, c := range number {
		digit := [...]int{1, 5, 10, 50}[strings.IndexRune("ivxl", c)]
		value += digit
		if previous < digit {
			value -= 2 * previous
		}
		previous = digit
	}
	return value
}
