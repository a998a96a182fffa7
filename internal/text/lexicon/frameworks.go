package lexicon

import (
	_ "embed"
	"strings"
)

//go:embed frameworks.txt
var frameworksFile string

// AnySite stands for the framework of names that many sites share.
const AnySite = "any site"

// A Place is where in a page's markup a name is looked for.
type Place string

// The places.
const (
	Class      Place = "class"       // a whole name in a class or id attribute
	ClassWord  Place = "class word"  // a word within such a name, as "share" is in "post-shareBar"
	LineWord   Place = "line word"   // such a word in the class of a line of code, which means "removed" or "added"
	BodyWord   Place = "body word"   // such a word in the class of the body, or the page's og:type
	Generator  Place = "generator"   // a word of the generator that a meta tag names, in lower case
	LinkedType Place = "linked type" // a @type in JSON-LD
)

// A Markup is a row of the table of frameworks.
type Markup struct {
	Framework string
	Place     Place
	// Meanings say what the names stand for. frameworks.txt tells where they are defined.
	Meanings []string
	Names    []string
}

// Frameworks returns the rows of the table of frameworks.
func Frameworks() []Markup {
	var rows []Markup
	for line := range dataLines(frameworksFile) {
		var cells [4]string
		copy(cells[:], strings.Split(line, "|"))
		rows = append(rows, Markup{
			Framework: strings.TrimSpace(cells[0]),
			Place:     Place(strings.TrimSpace(cells[1])),
			Meanings:  strings.Fields(cells[2]),
			Names:     strings.Fields(cells[3]),
		})
	}
	return rows
}
