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

// Severity is how grave a fault is.
type Severity uint8

// The severities, from the mildest.
const (
	Notice Severity = iota
	Warning
	Error
)

// Severities returns all severities, the gravest first.
func Severities() []Severity { return []Severity{Error, Warning, Notice} }

func (s Severity) String() string { return [...]string{"notice", "warning", "error"}[s] }

// Heading names all findings of the severity, as in "Errors".
func (s Severity) Heading() string { return strings.ToUpper(s.String()[:1]) + s.String()[1:] + "s" }

// MarshalText gives the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Check is one kind of fault. Its findings are the rows of the view of its name.
type Check struct {
	Name     string   `json:"check"`
	Title    string   `json:"title"`
	Advice   string   `json:"advice"`
	Severity Severity `json:"severity"`
	// Relation says what a finding's Target is to its URL, as in "links to".
	Relation string `json:"-"`

	// inAny marks the checks that "--fail-on any" stands for. The set is fixed,
	// so that a new check cannot fail a build that passes.
	inAny bool
	// needsFacts marks the checks that read what only the analysis of a page finds.
	needsFacts bool
	// optIn is set for a check whose requests a crawl makes only if it is told to.
	optIn *optIn
	// unjudged, unless empty, is the view of the URLs that the check could not judge.
	unjudged string

	// columns selects from the view a Finding's URL, Rank, Target, Detail and
	// Cause, and whether it is one severity milder than the check.
	columns string
	// problems puts into words the causes that are codes.
	problems map[string]string
	// links is set for a check whose cause is the target of a link.
	links *linkQuery
	// identity says when a finding of an earlier crawl is the same one.
	identity identity
	// ofDocuments marks the checks that look only at the canonical of each class.
	ofDocuments bool
	// faultyCopy, unless nil, returns the URL whose being a copy is all that a finding says, or "".
	faultyCopy func(Finding) string
}

// optIn is the setting that turns a check on.
type optIn struct {
	key  string
	isOn func(config.Audit) bool
}

// linkQuery counts a check's findings target by target. One bad link in a menu
// has a row for every page, and reading all those rows would take far longer.
type linkQuery struct {
	// targets selects the id, url, detail and mildness of each faulty target.
	targets string
	// sources is the FROM and WHERE of the column source, for the target t.
	sources     string
	toResources bool
}

const linksToTarget = `_clickable WHERE target = t.id`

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

// Select returns the set of the checks that some words name. "any" means what it does in a Gate.
func Select(words []string) (map[string]bool, error) {
	selected := map[string]bool{}
	for _, word := range words {
		named, ok := Named(word)
		if !ok && word != anyCheck {
			return nil, fmt.Errorf("%q is no check; there are %s", word, strings.Join(Names(), ", "))
		}
		for _, check := range Checks() {
			if check.Name == named.Name || word == anyCheck && check.inAny {
				selected[check.Name] = true
			}
		}
	}
	return selected, nil
}
