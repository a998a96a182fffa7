package audit

import (
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

// WriteText lays the report out for a terminal. more returns the command that lists more of a check.
func (r *Report) WriteText(sheet *term.Sheet, more func(check string) string) {
	heading := sheet.Linef // only the first has no empty line before it
	for _, severity := range Severities() {
		results := r.PartsOf(severity)
		if len(results) > 0 {
			heading("%s", strings.ToUpper(severity.Heading()))
			heading = sheet.Headingf
		}
		// Those without findings come first, a line each, so that none hides between the long ones.
		for _, result := range results {
			if result.Count == 0 {
				sheet.Linef("%s: %s", result.Title, result.verdict())
				result.writeUnjudged(sheet)
			}
		}
		for _, result := range results {
			if result.Count > 0 {
				result.writeCauses(sheet, more(result.Name))
				result.writeUnjudged(sheet)
			}
		}
	}
}

// verdict is what is said of a check without findings.
func (r Result) verdict() string {
	switch {
	case r.NotRun != "":
		return "not checked; " + r.NotRun
	case r.Known > 0:
		return "none that is new; the baseline had " + term.Number(r.Known) + " too"
	}
	return "none"
}

func (r Result) writeCauses(sheet *term.Sheet, more string) {
	sheet.Headingf("%s: %s, from %s. %s", r.Title, term.Number(r.Count), term.Count(r.CauseCount, "cause", "causes"), r.Advice)
	isCut := false
	for _, cause := range r.Causes {
		sheet.Linef("  %s (%s)", cause.Label(), term.Count(cause.Count, "finding", "findings"))
		for _, example := range cause.Examples {
			if r.links != nil {
				sheet.Linef("    on %s", example.URL)
			} else {
				sheet.Linef("    %s  %s", example.URL, r.Describe(example))
			}
		}
		if cause.More() > 0 {
			isCut = true
			sheet.Linef("    and %s more", term.Number(cause.More()))
		}
	}
	switch {
	case len(r.Causes) == 0: // the check's graver findings took all the room
		sheet.Linef("  See them: %s", more)
	case r.MoreCauses() > 0:
		sheet.Linef("  and %s: %s", term.Count(r.MoreCauses(), "more cause", "more causes"), more)
	case isCut:
		sheet.Linef("  See more: %s", more)
	}
}

func (r Result) writeUnjudged(sheet *term.Sheet) {
	for _, unjudged := range r.Unjudged {
		sheet.Linef("  %s", unjudged)
	}
}

// Totals sums the report up in a sentence or two.
func (r *Report) Totals() string {
	var counts []string
	for _, s := range Severities() {
		counts = append(counts, term.Count(r.CountOf(s), s.String(), s.String()+"s"))
	}
	text := "In " + term.Count(r.Pages, "page", "pages") + ": " + strings.Join(counts, ", ")
	if r.SinceBaseline {
		text += " that the baseline did not have"
	}
	unjudged := 0
	for _, result := range r.Results {
		for _, u := range result.Unjudged {
			unjudged += u.Links
		}
	}
	return text + ". " + term.Count(unjudged, "link", "links") + " could not be judged."
}
