package audit

import "strings"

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

// Noun names a number of findings of the severity, as in "error" or "errors".
func (s Severity) Noun(findings int) string {
	if findings == 1 {
		return s.String()
	}
	return s.String() + "s"
}

// Heading names all findings of the severity, as in "Errors".
func (s Severity) Heading() string { return strings.ToUpper(s.String()[:1]) + s.String()[1:] + "s" }

// MarshalText gives the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }
