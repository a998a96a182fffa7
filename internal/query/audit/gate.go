package audit

import (
	"fmt"
	"slices"
	"strings"
)

// anyCheck stands for the checks that are marked inAny.
const anyCheck = "any"

// Gate says which findings fail a build. For each check that can, it holds the mildest severity that does,
// which is Notice for a check that it names.
type Gate map[string]Severity

// GateWords returns what ParseGate takes.
func GateWords() []string {
	return append([]string{Error.String(), Warning.String(), anyCheck}, Names()...)
}

// ParseGate reads names of checks, "error", "warning" and "any".
func ParseGate(words []string) (Gate, error) {
	gate := Gate{}
	for _, word := range words {
		word = strings.ToLower(strings.TrimSpace(word))
		named, isCheck := Named(word)
		if word == Notice.String() {
			return nil, fmt.Errorf("a notice fails a build only by the name of its check, such as %s", noticeChecks()[0].Name)
		}
		if !isCheck && !slices.Contains(GateWords(), word) {
			return nil, fmt.Errorf("%q is no check or severity; there are %s", word, strings.Join(GateWords(), ", "))
		}
		for _, check := range Checks() {
			switch {
			case check.Name == named.Name, word == anyCheck && check.inAny:
				gate.add(check, Notice)
			case word == Error.String():
				gate.add(check, Error)
			case word == Warning.String():
				gate.add(check, Warning)
			}
		}
	}
	return gate, nil
}

func (g Gate) add(check Check, from Severity) {
	if present, ok := g[check.Name]; check.Severity >= from && (!ok || from < present) {
		g[check.Name] = from
	}
}

// Fails reports whether a check's findings of a severity fail the build.
func (g Gate) Fails(check string, s Severity) bool {
	from, ok := g[check]
	return ok && s >= from
}

// Failures counts the findings that fail the build.
func (g Gate) Failures(r Result) (n int) {
	for _, s := range Severities() {
		if g.Fails(r.Name, s) {
			n += r.CountOf(s)
		}
	}
	return n
}

// Misses reports whether the gate asks by name for a check that could look at nothing.
// That fails the build, or the gate would pass whatever the site is like.
func (g Gate) Misses(r Result) bool { return r.NotRun != "" && g.Fails(r.Name, Notice) }

// HasAny reports whether the words of a gate include "any".
func HasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(strings.TrimSpace(word), anyCheck) })
}
