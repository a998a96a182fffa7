// Package facets recognises the trap of a listing whose filters combine freely,
// as in a shop: 16 of them make 65,536 pages that all show the same few items.
//
// A family of combinations is exhausted once hundreds in a row have brought
// neither a new link nor new text. From then on, further combinations are followed
// only from the pages that did bring something.
package facets

import (
	"strings"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/zeebo/xxh3"
)

const (
	// exhaustedAfter is how many combinations in a row must bring nothing new.
	exhaustedAfter = 300

	// A text is new if over one in newTextShare of its phrases is. The rest may be a count of results.
	newTextShare = 10
	phraseWords  = 3

	// Forgetting a family, a phrase or a variant only has more pages fetched.
	maxFamilies = 10_000
	maxPhrases  = 500_000
	maxVariants = 200_000

	maxUseful = 64 // pages of a family whose links outlast its exhaustion
)

// Tracker follows what the combinations of each family bring.
type Tracker struct {
	families *simplelru.LRU[string, *progress]
	phrases  map[uint64]struct{} // hashed together with their family
	variants map[uint64]string   // the family of URLs that combinations link to, by the URL's hash
}

type progress struct {
	streak int     // how many combinations in a row brought nothing; it stops at exhaustedAfter
	useful []int64 // the latest pages that had a new link
}

// NewTracker returns a Tracker that has seen nothing.
func NewTracker() *Tracker {
	families, _ := simplelru.NewLRU[string, *progress](maxFamilies, nil) // only a size below 1 fails
	return &Tracker{families, map[uint64]struct{}{}, map[uint64]string{}}
}

// FamilyOf is like Family, but also knows the URLs that were given to AddVariant.
func (t *Tracker) FamilyOf(url string, known func(url string) bool) (family string, ok bool) {
	if family, ok = t.variants[xxh3.HashString(url)]; ok {
		return family, true
	}
	return Family(url, known)
}

// AddVariant notes a URL that a combination leads to. It may be so far ahead of
// the crawl that too few of its shorter forms are known for Family to recognise it.
func (t *Tracker) AddVariant(family, url string) {
	if len(t.variants) >= maxVariants {
		t.variants = map[uint64]string{}
	}
	t.variants[xxh3.HashString(url)] = family
}

// Verdict says what follows from a visit to a combination.
type Verdict uint8

// The verdicts.
const (
	Follow    Verdict = iota // its links to further combinations are followed
	Stop                     // they are not
	Exhausted                // as Stop, and this visit has exhausted the family, so its backlog goes too
)

// Note takes a visit to a combination: its main text, and whether it links to a
// new URL other than its Variants.
func (t *Tracker) Note(family string, page int64, text string, hasNewLink bool) Verdict {
	p, known := t.families.Get(family)
	if !known {
		p = new(progress)
		t.families.Add(strings.Clone(family), p)
	}
	isNew := t.addText(family, text) || hasNewLink
	switch {
	case p.streak == exhaustedAfter && !isNew:
		return Stop
	case p.streak == exhaustedAfter:
	case hasNewLink:
		p.streak, p.useful = 0, append(p.useful[max(len(p.useful)+1-maxUseful, 0):], page)
	case isNew:
		p.streak = 0
	default:
		if p.streak++; p.streak == exhaustedAfter {
			return Exhausted
		}
	}
	return Follow
}

// Useful returns the last pages that had a new link before a family was exhausted.
func (t *Tracker) Useful(family string) []int64 {
	p, known := t.families.Peek(family)
	if known {
		return p.useful
	}
	return nil
}

// addText reports whether a text is new to a family. Phrases end with their
// line, so the same items in another order are not new.
func (t *Tracker) addText(family, text string) bool {
	if len(t.phrases) > maxPhrases {
		t.phrases = map[uint64]struct{}{}
	}
	seed, before, total := xxh3.HashString(family), len(t.phrases), 0
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		for first := range max(len(words)-phraseWords+1, 1) {
			hash := seed
			for _, word := range words[first:min(first+phraseWords, len(words))] {
				hash = xxh3.HashStringSeed(word, hash)
			}
			t.phrases[hash] = struct{}{}
			total++
		}
		if total > maxPhrases {
			break
		}
	}
	return (len(t.phrases)-before)*newTextShare > total
}
