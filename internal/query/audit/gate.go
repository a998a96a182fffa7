package audit

import (
	"fmt"
	"strings"
)

// Gate says which findings fail a build. For each check that can, it holds the mildest severity that does,
// which is Notice for a check that it names.
type Gate map[string]Severity

// GateWords returns what ParseGate takes.
func GateWords() []string { return append([]string{"error", "warning", "any"}, Names()...) }

// ParseGate reads names of checks, "error", and "warning" or "any" for errors and warnings.
func ParseGate(words []string) (Gate, error) {
	gate := Gate{}
	for _, word := range words {
		switch strings.ToLower(strings.TrimSpace(word)) {
		case "error":
			gate.add(Error, Checks()...)
		case "warning", "any":
			gate.add(Warning, Checks()...)
		case "notice":
			return nil, fmt.Errorf("a notice fails a build only by the name of its check, such as %s", noticeChecks()[0].Name)
		default:
			check, ok := Named(word)
			if !ok {
				return nil, fmt.Errorf("%q is no check or severity; there are %s", word, strings.Join(GateWords(), ", "))
			}
			gate.add(Notice, check)
		}
	}
	return gate, nil
}

// add makes the checks' findings fail from a severity up.
func (g Gate) add(from Severity, checks ...Check) {
	for _, check := range checks {
		if check.Severity >= from && !g.Fails(check.Name, from) {
			g[check.Name] = from
		}
	}
}

// Fails reports whether a check's findings of a severity fail the build.
func (g Gate) Fails(check string, s Severity) bool {
	from, ok := g[check]
	return ok && s >= from
}

// Failures counts the findings that fail the build.
func (g Gate) Failures(r Result) (n int) {
	for severity, findings := range r.BySeverity {
		if g.Fails(r.Name, severity) {
			n += findings
		}
	}
	return n
}

// Misses reports whether the gate asks by name for a check that could look at nothing.
// That fails the build, or the gate would pass whatever the site is like.
func (g Gate) Misses(r Result) bool { return r.NotRun != "" && g.Fails(r.Name, Notice) }
