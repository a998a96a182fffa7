package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// gramWords is how many words in a row show that a block is where the main text has them.
const gramWords = 4

// An aligner finds the blocks that a page's main text was taken from. Each of
// its words is given to one block, so that a repeated block counts once.
type aligner struct {
	gold       []uint64
	startsLine []bool // for each word, and for the end
	taken      []bool
	byWord     map[uint64][]int
	byGram     map[[gramWords]uint64][]int

	blocks  [][]uint64
	matched []int // how many of each block's words were found
}

// align returns, for each block, the share of it that is in the main text, and its weight.
func align(page *layout.Page, likely []bool, mainText string) (wanted, weights []float32) {
	a := newAligner(mainText)
	total := 0
	for i := range page.Blocks {
		a.blocks = append(a.blocks, wordsOf(string(page.BlockText(int32(i)))))
		total += len(a.blocks[i])
	}
	a.matched = make([]int, len(a.blocks))
	// The surest matches go first.
	for _, match := range []func(int){a.matchLong, a.matchBesideNeighbour, a.matchLine, a.matchNearContent} {
		for _, isLikely := range []bool{true, false} {
			for i, words := range a.blocks {
				if likely[i] == isLikely && len(words) > 0 && a.matched[i] == 0 {
					match(i)
				}
			}
		}
	}
	for i, words := range a.blocks {
		wanted = append(wanted, float32(a.matched[i])/float32(max(len(words), 1)))
		// A word is worth more to the score of a page with little main text. A short
		// block, such as a heading, is worth more to a reader than its words are.
		weights = append(weights, 100*float32(min(len(words), 300)+1)/float32(len(a.gold)+total/8+50))
	}
	return wanted, weights
}

func newAligner(text string) *aligner {
	a := &aligner{byWord: map[uint64][]int{}, byGram: map[[gramWords]uint64][]int{}}
	for line := range strings.Lines(text) {
		for i, word := range wordsOf(line) {
			a.gold, a.startsLine = append(a.gold, word), append(a.startsLine, i == 0)
		}
	}
	a.startsLine, a.taken = append(a.startsLine, true), make([]bool, len(a.gold))
	for i, word := range a.gold {
		a.byWord[word] = append(a.byWord[word], i)
		if i+gramWords <= len(a.gold) {
			gram := [gramWords]uint64(a.gold[i:])
			a.byGram[gram] = append(a.byGram[gram], i)
		}
	}
	return a
}

// wordsOf hashes the words of a text as the benchmark splits them.
func wordsOf(text string) (words []uint64) {
	isSeparator := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		words = append(words, xxh3.HashString(word))
	}
	return words
}

// runAt returns how many of the words stand at a place of the main text that is not yet taken.
func (a *aligner) runAt(at int, words []uint64) (length int) {
	for length < min(len(words), len(a.gold)-at) && !a.taken[at+length] && a.gold[at+length] == words[length] {
		length++
	}
	return length
}

func (a *aligner) take(block, at, length int) {
	for i := range length {
		a.taken[at+i] = true
	}
	a.matched[block] += length
}

// matchLong matches a block of more than gramWords words, unless it only shares a phrase with the main text.
func (a *aligner) matchLong(block int) {
	words := a.blocks[block]
	var runs [][2]int
	for i := 0; len(words) > gramWords && i+gramWords <= len(words); {
		at, longest := 0, 0
		for _, candidate := range a.byGram[[gramWords]uint64(words[i:])] {
			length := a.runAt(candidate, words[i:])
			if length > longest {
				at, longest = candidate, length
			}
		}
		if longest < gramWords {
			i++
			continue
		}
		a.take(block, at, longest)
		runs, i = append(runs, [2]int{at, longest}), i+longest
	}
	isShortPhrase := len(runs) == 1 && len(words) < 3*gramWords
	isInsideLine := isShortPhrase && !a.startsLine[runs[0][0]] && !a.startsLine[runs[0][0]+runs[0][1]]
	if 3*a.matched[block] < len(words) || isInsideLine {
		for _, run := range runs {
			clear(a.taken[run[0]:][:run[1]])
		}
		a.matched[block] = 0
	}
}

// matchWhole matches all of a block at the first free place that is acceptable.
func (a *aligner) matchWhole(block int, accept func(start, end int) bool) {
	words := a.blocks[block]
	for _, at := range a.byWord[words[0]] {
		if a.runAt(at, words) == len(words) && accept(at, at+len(words)) {
			a.take(block, at, len(words))
			return
		}
	}
}

func (a *aligner) matchBesideNeighbour(block int) {
	a.matchWhole(block, func(start, end int) bool {
		if block > 0 && start > 0 {
			before := a.blocks[block-1]
			if len(before) > 0 && before[len(before)-1] == a.gold[start-1] {
				return true
			}
		}
		hasNext := block+1 < len(a.blocks) && len(a.blocks[block+1]) > 0
		return hasNext && end < len(a.gold) && a.blocks[block+1][0] == a.gold[end]
	})
}

func (a *aligner) matchLine(block int) {
	a.matchWhole(block, func(start, end int) bool { return a.startsLine[start] && a.startsLine[end] })
}

func (a *aligner) matchNearContent(block int) {
	const reach = 2
	if slices.Max(a.matched[max(block-reach, 0):min(block+reach+1, len(a.matched))]) > 0 {
		a.matchWhole(block, func(int, int) bool { return true })
	}
}
