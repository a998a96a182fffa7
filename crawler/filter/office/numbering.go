package office

import (
	"strconv"
	"strings"
	"unicode"
)

// A Level says how the items at one depth of a list are numbered.
type Level struct {
	Numerals Numerals // "" if the level shows no number
	Pattern  string   // of the label, in which %1 stands for the number at the first level
	First    int
	InDigits bool // also the numbers of the higher levels in its label
	CountsOn bool // past an item of a higher level
}

// Levels are those of one list, from the highest.
type Levels [ListLevels]Level

// Placeholder returns what stands for the number at a level, from 0, in a Pattern.
func Placeholder(level int) string { return "%" + strconv.Itoa(level+1) }

// Counters number the items of a list. The zero value is at its start.
type Counters [ListLevels]struct {
	number              int
	isStarted, restarts bool
}

// Restart sets the next number at a level.
func (c *Counters) Restart(level, number int) {
	c[level].number, c[level].restarts = number, true
}

// Next counts an item at a level, from 0.
func (c *Counters) Next(level int, levels *Levels) Item {
	for i := range c {
		counter := &c[i]
		switch {
		case i > level:
			counter.isStarted = counter.isStarted && levels[i].CountsOn
		case counter.restarts:
			counter.isStarted, counter.restarts = true, false
		case !counter.isStarted: // also a higher level that was skipped
			counter.number, counter.isStarted = levels[i].First, true
		case i == level:
			counter.number++
		}
	}
	return Item{Level: level, Number: c[level].number, Label: c.label(level, levels)}
}

func (c *Counters) label(level int, levels *Levels) string {
	const maxPatternBytes = 200
	own := levels[level]
	label := own.Pattern[:min(len(own.Pattern), maxPatternBytes)]
	for i := level; i >= 0; i-- { // %10 before %1
		numerals := levels[i].Numerals
		if own.InDigits {
			numerals = "1"
		}
		label = strings.ReplaceAll(label, Placeholder(i), numerals.Format(c[i].number))
	}
	if !strings.ContainsFunc(label, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsNumber(c) }) {
		return "" // only the punctuation around a missing number
	}
	return strings.TrimSpace(label)
}
