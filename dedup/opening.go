package dedup

import "slices"

// openingWords is how much of the start of a text is compared word by word.
const openingWords = 32

// openingOf hashes the pairs of neighbouring words in both ends of the lead and the start of
// the body. It leaves out numbers, as dates and counters differ between fetches of one page.
func openingOf(lead, body []byte) (opening hashes) {
	var (
		buf      [2 * openingWords]word
		previous word
	)
	opening = make(hashes, 0, 4*openingWords)
	addPairs := func(text []byte, words int) {
		for _, w := range firstWords(text, buf[:words]) {
			if !w.isNumber() {
				opening, previous = append(opening, short(combine(uint64(previous), uint64(w)))), w
			}
		}
	}
	const endBytes = 5 * openingWords
	if len(lead) <= 2*endBytes {
		addPairs(lead, 2*openingWords)
	} else {
		addPairs(lead, openingWords)
		addPairs(lead[len(lead)-endBytes:], openingWords)
	}
	addPairs(body, 2*openingWords)
	return opening
}

// longestOwnRun returns the most pairs in a row that one opening has and another lacks.
// It ignores the last pairs, which the other page may have just beyond its recorded opening.
func longestOwnRun(opening, other hashes) (longest int) {
	compared := min(len(opening), max(openingWords, len(opening)-openingWords))
	run, wasShared := 0, false
	for _, pair := range opening[:compared] {
		isShared := slices.Contains(other, pair)
		if !isShared {
			run++
		} else if wasShared { // a single shared pair, such as "of the", may be chance
			run = 0
		}
		longest, wasShared = max(longest, run), isShared
	}
	return longest
}
