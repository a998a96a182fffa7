package main

import (
	"fmt"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

func (p printer) writeHolds(sheet *term.Sheet, holds []report.Hold, now time.Time) {
	writeFirst(sheet, "Sites with an outage, whose documents are held as they were (outage.hold):", "ll", holds, func(h report.Hold) []any {
		return []any{h.Origin, fmt.Sprintf("most documents would lose their content, as in: %s; %s", h.Problem, h.Ending(now))}
	})
	if len(holds) > 0 {
		sheet.Linef("  %s", p.acceptAdvice())
	}
}

// describeHold returns "" for no hold.
func (p printer) describeHold(h *report.Hold, now time.Time) string {
	if h == nil {
		return ""
	}
	return fmt.Sprintf("An outage of its site began %s: most documents would lose their content, as in: %s. Its documents are held as they were, and %s (outage.hold). %s",
		h.Since.Relative(now), h.Problem, h.Ending(now), p.acceptAdvice())
}

func (p printer) acceptAdvice() string {
	return "If the change is real, accept it now with: " + p.invocation("crawl --accept-outages")
}
