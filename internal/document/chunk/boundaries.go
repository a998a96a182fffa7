package chunk

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// A boundary cuts text into pieces that add up to it.
type boundary func(text string) iter.Seq[string]

// boundaries returns the ways to cut a block, from the least harmful to the most.
func boundaries() []boundary {
	return []boundary{nestedBlocks, strings.Lines, sentences, words, characters}
}

// nestedBlocks yields lines, but keeps together those of a code block or a
// table that stands in a list or a quote.
func nestedBlocks(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var (
			start, end int
			fence      string // that opened the code block which the line is in
			inTable    bool
		)
		for line := range strings.Lines(text) {
			content := strings.TrimLeft(line, " >-+*.)0123456789") // without the marks of quotes and lists
			isRow := strings.HasPrefix(content, "|")
			if fence == "" && (!inTable || !isRow) && end > start {
				if !yield(text[start:end]) {
					return
				}
				start = end
			}
			end += len(line)
			inTable = isRow
			switch ticks := content[:len(content)-len(strings.TrimLeft(content, "`"))]; {
			case fence == "" && len(ticks) >= 3 && !strings.Contains(content[len(ticks):], "`"):
				fence = ticks
			case fence != "" && len(ticks) >= len(fence):
				fence = ""
			}
		}
		yield(text[start:])
	}
}

func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := 0, ' '
		for i, r := range text {
			if strings.ContainsRune("。！？", r) || r == ' ' && strings.ContainsRune(".!?।؟", previous) {
				end := i + utf8.RuneLen(r)
				if !yield(text[start:end]) {
					return
				}
				start = end
			}
			previous = r
		}
		yield(text[start:])
	}
}

func words(text string) iter.Seq[string] { return strings.SplitAfterSeq(text, " ") }

func characters(text string) iter.Seq[string] { return strings.SplitSeq(text, "") }
