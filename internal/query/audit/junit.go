package audit

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the report as JUnit XML: a suite for each check, and a test
// for each cause. Those that the gate fails are failures, and the others pass
// with their findings as output. Without a gate, errors and warnings fail.
func (r *Report) WriteJUnit(out io.Writer, gate Gate) error {
	if len(gate) == 0 {
		gate = Gate{}
		gate.add(Warning, Checks()...)
	}
	all := junitReport{Name: "Audit of " + r.Subject.String()}
	complete := junitCase{Name: "The crawl is fit to be judged"}
	if r.Gap != "" {
		complete.Failure = &junitMessage{Message: r.Gap, Type: Error.String()}
	}
	all.add("crawl", []junitCase{complete})
	for _, result := range r.Results {
		all.add(result.Name, result.junitCases(gate))
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, encoded)
	return err
}

func (r *junitReport) add(name string, cases []junitCase) {
	suite := junitSuite{Name: name, Cases: cases}
	for i := range cases {
		cases[i].Class = name
		suite.count(cases[i])
		r.count(cases[i])
	}
	r.Suites = append(r.Suites, suite)
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	if c.Failure != nil {
		n.Failures++
	} else if c.Skipped != nil {
		n.Skipped++
	}
}

func (r Result) junitCases(gate Gate) (cases []junitCase) {
	if r.NotRun != "" {
		message := &junitMessage{Message: "not checked: " + r.NotRun}
		if gate.Misses(r) {
			return []junitCase{{Name: r.Title, Failure: message}}
		}
		return []junitCase{{Name: r.Title, Skipped: message}}
	}
	if r.Count == 0 {
		return []junitCase{{Name: r.Title}}
	}
	for _, cause := range r.Causes {
		lines := []string{r.Advice}
		for _, example := range cause.Examples {
			lines = append(lines, strings.TrimSpace(example.URL+" "+r.Describe(example)))
		}
		if cause.More() > 0 {
			lines = append(lines, "and "+term.Number(cause.More())+" more")
		}
		test := junitCase{Name: cause.Label()}
		text := strings.Join(lines, "\n")
		if gate.Fails(r.Name, cause.Severity) {
			test.Failure = &junitMessage{Message: term.Count(cause.Count, "finding", "findings"), Type: cause.Severity.String(), Text: text}
		} else {
			test.Output = text
		}
		cases = append(cases, test)
	}
	if r.MoreCauses() > 0 {
		cases = append(cases, junitCase{Name: "More causes", Output: term.Number(r.MoreCauses()) + " more are not listed; see --limit"})
	}
	return cases
}
