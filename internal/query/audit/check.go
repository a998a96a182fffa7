// Package audit finds the faults of a crawled site, groups them by their cause,
// and compares two crawls. The rules are in the database's views; this package
// reads those and writes reports. Text in its results may be crawled text, and
// is not escaped.
package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

// Check is one kind of fault. Its findings are the rows of the view of its name.
type Check struct {
	Name     string   `json:"check"`
	Title    string   `json:"title"`
	Advice   string   `json:"advice"`
	Severity Severity `json:"severity"`
	// Relation says what a finding's Target is to its URL, as in "links to".
	Relation string `json:"-"`

	columns columns
	// mildTitle names the findings that are one severity milder than the check.
	mildTitle string
	// problems puts into words the causes that are codes.
	problems map[string]string
	// links is set for a check whose cause is the target of a link.
	links *linkQuery

	// needsFacts marks the checks that read what only the analysis of a page finds.
	needsFacts bool
	// optIn is set for a check whose requests a crawl makes only if it is told to.
	optIn *optIn
	// unjudged, unless empty, is the view of the URLs that the check could not judge.
	unjudged string

	// identity says when a finding of an earlier crawl is the same one.
	identity identity
	// ofDocuments marks the checks that look only at the canonical of each class.
	ofDocuments bool
	// faultyCopy, unless nil, returns the URL whose being a copy is all that a finding says, or "".
	faultyCopy func(Finding) string
}

// columns are the SQL expressions that give a Finding's fields from a row of the
// check's view. Only url, which must be a column's name, and cause are required.
type columns struct{ url, target, detail, cause, mild, invalid string }

// optIn is the setting that turns a check on.
type optIn struct {
	key  string
	isOn func(config.Audit) bool
}

// Checks returns all checks, the gravest first.
func Checks() []Check { return slices.Concat(errorChecks(), warningChecks(), noticeChecks()) }

// Named returns the check of a name, in which hyphens may stand for underscores.
func Named(name string) (Check, bool) {
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	for _, check := range Checks() {
		if check.Name == name {
			return check, true
		}
	}
	return Check{}, false
}

// Names returns the names of all checks.
func Names() (names []string) {
	for _, check := range Checks() {
		names = append(names, check.Name)
	}
	return names
}

// Select returns the set of the checks that some words name.
func Select(words []string) (map[string]bool, error) {
	selected := map[string]bool{}
	for _, word := range words {
		check, ok := Named(word)
		if !ok {
			return nil, fmt.Errorf("%q is no check; there are %s", word, strings.Join(Names(), ", "))
		}
		selected[check.Name] = true
	}
	return selected, nil
}
