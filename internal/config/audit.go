package config

import (
	"errors"
	"strings"
)

// Audit says what a crawl checks besides its pages.
type Audit struct {
	Resources bool
	External  bool
}

func (a *Audit) settings() []setting {
	return []setting{
		{"audit.resources", onRestart, bind(&a.Resources, boolean()), "Ask once for each image, script and style sheet on the crawled hosts."},
		{"audit.external", onRestart, bind(&a.External, boolean()), "Ask once for each URL on other hosts that a page links to. Nothing is followed there."},
	}
}

// Extract lists the values that are taken from each page, for the view extracted.
type Extract []Extraction

// Extraction takes a value from each element that a selector matches.
type Extraction struct {
	Name      string
	Selector  string
	Attribute string // "" for the element's text
}

const extractionExample = "{name: price, selector: .price}"

func (e *Extract) settings() []setting {
	return []setting{{
		"extract", onRestart, records((*[]Extraction)(e), extractionExample, (*Extraction).members, nil),
		"Values to take from each page, such as [{name: image, selector: img.main, attribute: src}]. Without attribute, the text.",
	}}
}

func (e *Extraction) members() []member {
	name := checkedText(func(text string) (string, error) {
		if text == "" || strings.ContainsAny(text, "\t\r\n") {
			return "", errors.New("expected a name, such as price")
		}
		return text, nil
	})
	attribute := checkedText(func(text string) (string, error) {
		if strings.ContainsAny(text, " \t\r\n\"'=<>/") {
			return "", errors.New("expected the name of an attribute, such as content")
		}
		return strings.ToLower(text), nil
	})
	return []member{
		required("name", bind(&e.Name, name)),
		required("selector", bind(&e.Selector, selector())),
		optional("attribute", bind(&e.Attribute, attribute)),
	}
}
