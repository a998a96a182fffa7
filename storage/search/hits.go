package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/text/words"
)

// A hit is a place where a text has a term.
type hit struct {
	term       *foundTerm
	start, end int
}

type foldedWord struct {
	folded string
	start  int
}

// hits returns the places of the terms in a text of some language, in order.
func (l *lookup) hits(text, code string) []hit {
	var (
		hits   []hit
		recent []foldedWord
	)
	for start, word := range words.Searchable(text) {
		stems := l.vocabulary.stems(code, word)
		if len(stems) == 0 {
			continue
		}
		if len(recent) == 2*maxQueryWords {
			recent = slices.Delete(recent, 0, maxQueryWords)
		}
		recent = append(recent, foldedWord{words.Fold(word), start})
		for _, t := range l.terms {
			if t.hasStem(code, stems) || t.ends(recent) {
				hits = append(hits, hit{t, recent[len(recent)-len(t.folded)].start, start + len(word)})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.start, b.start) })
	return hits
}

func (t *foundTerm) hasStem(code string, stems []string) bool {
	return slices.ContainsFunc(stems, func(stem string) bool { return slices.Contains(t.languagesOf[stem], code) })
}

// ends reports whether the term, as written, is the last of some words.
func (t term) ends(recent []foldedWord) bool {
	if len(recent) < len(t.folded) {
		return false
	}
	for i, got := range recent[len(recent)-len(t.folded):] {
		mayGoOn := t.prefix && i == len(t.folded)-1
		matches := got.folded == t.folded[i] || (mayGoOn && strings.HasPrefix(got.folded, t.folded[i]))
		if !matches {
			return false
		}
	}
	return true
}

// bestSection returns the section that matches best, or false if none has a term.
// Sections are scored like pages, and a term that few of them have counts more.
func (l *lookup) bestSection(sections []document.Section, code string) (best document.Section, found bool) {
	counts := make([]map[*foundTerm]int, len(sections))
	sectionsWith, totalLength := map[*foundTerm]int{}, 0
	for i, section := range sections {
		counts[i], totalLength = map[*foundTerm]int{}, totalLength+len(section.Text)
		for _, h := range l.hits(section.Text, code) {
			counts[i][h.term]++
		}
		for _, h := range l.hits(section.Anchor, code) { // which may be the only place with a method's full name
			counts[i][h.term] = max(counts[i][h.term], 1)
		}
		for t := range counts[i] {
			sectionsWith[t]++
		}
	}
	bestScore := 0.0
	for i, section := range sections {
		if len(counts[i]) == 0 {
			continue
		}
		relativeLength := float64(len(section.Text)) * float64(len(sections)) / float64(totalLength)
		bonuses := l.nameBonuses(section, code)
		score := 0.0
		for _, t := range l.terms {
			strength := saturate(normalise(counts[i][t], relativeLength)) + bonuses[t]
			score += t.weight * rarity(sectionsWith[t], len(sections)) * strength
		}
		if score > bestScore {
			best, bestScore = section, score
		}
	}
	return best, bestScore > 0
}

// nameBonuses returns a bonus for each term in a section's heading or anchor. It grows with the share of
// the name that the query covers, so that a class comes before its methods and before functions that return it.
func (l *lookup) nameBonuses(section document.Section, code string) map[*foundTerm]float64 {
	bonuses := map[*foundTerm]float64{}
	unqualified := section.Anchor[strings.LastIndexByte(section.Anchor, '.')+1:]
	for _, name := range []string{section.Heading, section.Anchor, unqualified} {
		hits, covered := l.hits(name, code), 0
		for _, h := range hits {
			covered += h.end - h.start
		}
		for _, h := range hits {
			share := min(float64(covered)/float64(len(name)), 1)
			bonuses[h.term] = max(bonuses[h.term], nameBonus+2*share*share)
		}
	}
	return bonuses
}
