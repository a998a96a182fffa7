package pdf

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
)

const (
	maxHeadingLines = 3
	maxHeadingBytes = 250
)

// markHeadings takes headings from the file's tags if it has them, else from its outline and its font sizes.
func markHeadings(blocks []block, outline []pdfium.Bookmark, body pdfium.Font) {
	if slices.ContainsFunc(blocks, func(b block) bool { return b.heading != 0 }) {
		return
	}
	var candidates []*block
	for i := range blocks {
		b := &blocks[i]
		isBrief := len(b.lines) <= maxHeadingLines && len(b.text()) <= maxHeadingBytes
		if b.kind == paragraph && isBrief && strings.ContainsFunc(b.text(), unicode.IsLetter) {
			candidates = append(candidates, b)
		}
	}
	markBookmarked(candidates, outline)

	// The outline also shows which level each size stands for.
	levels := map[float32]int{}
	var sizes []float32
	for _, b := range candidates {
		size := b.lines[0].size
		if b.heading != 0 && levels[size] == 0 {
			levels[size] = b.heading
		}
		if size >= headingScale*body.Size && !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	slices.Sort(sizes)
	level := 0
	for _, size := range slices.Backward(sizes) {
		if levels[size] == 0 {
			levels[size] = level + 1
		}
		level = levels[size]
	}

	sectionNumber := regexp.MustCompile(`^\d+(\.\d+)*\.? \pL`)
	for _, b := range candidates {
		first := &b.lines[0]
		standsOut := first.size >= body.Size && first.isBold() && !body.Bold
		switch {
		case b.heading != 0:
		case first.size >= headingScale*body.Size && !strings.ContainsRune(".。,", lastRune(b.text())):
			b.heading = levels[first.size]
		case len(outline) == 0 && standsOut && sectionNumber.MatchString(b.text()):
			b.heading = level + 1
		}
	}
}

// markBookmarked finds each bookmark's title on its page, where it may have a number or "Chapter 3" before it.
func markBookmarked(candidates []*block, outline []pdfium.Bookmark) {
	type titled struct {
		*block
		key string
	}
	byPage := map[int][]titled{}
	for _, b := range candidates {
		byPage[b.page] = append(byPage[b.page], titled{b, keyOf(b.text())})
	}
	for _, mark := range outline {
		key := keyOf(mark.Title)
		var best *block
		for _, c := range byPage[mark.Page] {
			isLargest := best == nil || c.lines[0].size > best.lines[0].size
			if c.heading == 0 && isLargest && differOnlyInNumber(c.key, key) {
				best = c.block
			}
		}
		if best != nil {
			best.heading = mark.Level
		}
	}
}

// differOnlyInNumber reports whether two keys are equal but for a letter or a number before one of them.
func differOnlyInNumber(long, short string) bool {
	const maxPrefixBytes = 12
	if len(long) < len(short) {
		long, short = short, long
	}
	prefix, found := strings.CutSuffix(long, short)
	isNumber := len(prefix) <= maxPrefixBytes && strings.ContainsFunc(prefix, unicode.IsDigit)
	return found && (len(prefix) <= 1 || isNumber)
}

// keyOf keeps a text's letters and digits.
func keyOf(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, text)
}

// withoutContents drops the entries of a table of contents: a heading of the
// file, dots, and a page number. A price list has dots too, but no such headings.
func withoutContents(blocks []block, pages int) []block {
	const minEntries = 3
	headings := map[string]bool{}
	for _, b := range blocks {
		if b.heading != 0 {
			headings[keyOf(b.text())] = true
		}
	}
	leader := regexp.MustCompile(`(?: ?\.){4,} ?(\d+)$`)
	kept := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool {
		text := b.text()
		if !hasDots(text) {
			return false
		}
		at := leader.FindStringSubmatchIndex(text)
		if at == nil {
			return false
		}
		page, err := strconv.Atoi(text[at[2]:])
		return err == nil && page <= pages && headings[keyOf(text[:at[0]])]
	})
	if len(blocks)-len(kept) < minEntries {
		return blocks
	}
	return kept
}
