package language

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
	"golang.org/x/text/unicode/norm"

	"github.com/tiercel-crawler/tiercel/internal/text/words"
)

// maxStemmedBytes is longer than any word that has other forms.
const maxStemmedBytes = 100

// Stems returns what a word shares with its other forms, folded. In a language
// without a stemmer, that is the word itself.
//
// A word with accents may have two stems. The stemmers need the accents to find
// an ending, and the word must also match one that was typed without them.
func Stems(language, word string) []string {
	folded, stemmer := words.Fold(word), stemmerOf(language)
	if folded == "" {
		return nil
	}
	if stemmer == nil || len(word) > maxStemmedBytes {
		return []string{folded}
	}
	stem := func(form string) string {
		env := snowballstem.NewEnv(form)
		stemmer(env)
		return cmp.Or(words.Fold(env.Current()), folded)
	}
	accented := strings.ToLower(norm.NFC.String(word))
	if accented == folded {
		return []string{stem(folded)}
	}
	return slices.Compact([]string{stem(folded), stem(accented)})
}

func stemmerOf(language string) func(*snowballstem.Env) bool {
	switch language {
	case "ar":
		return arabic.Stem
	case "da":
		return danish.Stem
	case "de":
		return german.Stem
	case "en":
		return english.Stem
	case "es":
		return spanish.Stem
	case "fi":
		return finnish.Stem
	case "fr":
		return french.Stem
	case "ga":
		return irish.Stem
	case "hu":
		return hungarian.Stem
	case "it":
		return italian.Stem
	case "nl":
		return dutch.Stem
	case "no":
		return norwegian.Stem
	case "pt":
		return portuguese.Stem
	case "ro":
		return romanian.Stem
	case "ru":
		return russian.Stem
	case "sv":
		return swedish.Stem
	case "ta":
		return tamil.Stem
	case "tr":
		return turkish.Stem
	}
	return nil
}
