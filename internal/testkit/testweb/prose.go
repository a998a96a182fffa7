// Package testweb makes web sites for tests and benchmarks: scripted ones,
// generated ones of any size, and a network in memory to serve them on.
package testweb

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/zeebo/xxh3"
)

// Prose returns sentence-like text, the same for the same topic and unrelated otherwise.
func Prose(topic any, words int) string {
	const consonants, vowels, wordsPerSentence = "bdghklmnprstvz", "aeiou", 12
	random := rand.New(rand.NewPCG(xxh3.HashString(fmt.Sprint(topic)), 0))
	text := make([]byte, 0, 7*words)
	for i := 1; i <= words; i++ {
		for range 1 + random.IntN(4) {
			text = append(text, consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))])
		}
		if i%wordsPerSentence == 0 || i == words {
			text = append(text, '.')
		}
		text = append(text, ' ')
	}
	return strings.TrimSpace(string(text))
}

// Page is an HTML page. Its links have no text, so they leave its fingerprint alone.
type Page struct {
	Title string
	Head  string // markup
	Text  string // markup, inside main
	After string // markup, after main
	Links []string
}

// Article returns a page of 320 words about a topic.
func Article(topic any, links ...string) Page {
	return Page{Title: Prose(fmt.Sprint("title ", topic), 4), Text: Prose(topic, 320), Links: links}
}

// WithHead returns the page with markup added to its head.
func (p Page) WithHead(markup string) Page {
	p.Head += markup
	return p
}

// String returns the page's HTML.
func (p Page) String() string {
	var html strings.Builder
	html.WriteString("<!doctype html><html><head><title>" + p.Title + "</title>" + p.Head + "</head><body><main><p>")
	html.WriteString(p.Text + "</p></main>" + p.After)
	for _, link := range p.Links {
		html.WriteString(`<a href="` + link + `"></a>`)
	}
	html.WriteString("</body></html>")
	return html.String()
}
