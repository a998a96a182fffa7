package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

func explainCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "explain URL",
		GroupID: groupInspect,
		Short:   "Say why a URL has its state, class, rank and layer",
		Long: `Say in plain words how a URL was found, why it has its state and layer, when it
is due, and which page is its canonical and by what margin. The URL needs no
scheme, and a path alone is looked for on the seeds' sites.`,
		Example: `  tiercel explain https://example.com/news/story
  tiercel explain /news/story --json`,
		Args: oneURL("to explain"),
		RunE: func(cmd *cobra.Command, urls []string) error {
			return a.withPage(cmd.Context(), urls[0], func(db *storage.DB, page report.Page) error {
				explanation, err := report.Explain(cmd.Context(), db, page.ID)
				if err != nil {
					return err
				}
				return a.print.report(explanation, func(sheet *term.Sheet) { a.print.writeExplanation(sheet, explanation) })
			})
		},
	}
}

func (p printer) writeExplanation(sheet *term.Sheet, e *report.Explanation) {
	say := func(label, text string) {
		if text != "" {
			sheet.Wrap(fmt.Sprintf("%-10s", label), text)
		}
	}
	sheet.Linef("%s", e.URL)
	say("Title", e.Title)
	say("Found", e.Why.Found)
	if len(e.Path) > 1 {
		for _, step := range e.Path {
			sheet.Linef("%12s%-9s %s", "", step.By, step.URL)
		}
	}
	say("State", e.State.String()+". "+e.Why.State)
	say("Login", e.Why.Login)
	say("Scripts", e.Why.Rendering)
	say("Outage", p.describeHold(e.Hold, time.Now()))
	say("Rank", e.Why.Rank)
	say("Class", e.Why.Class)
	if last := e.LastElection; last != nil {
		say("Election", fmt.Sprintf("%s took over from %s %s: %s.", last.NewURL, last.OldURL, last.At.Relative(time.Now()), last.Reason))
	}
	say("Changes", e.Why.Changes)
	say("Layer", e.Why.Layer)
	say("Due", e.Why.Due)

	var anchors []string
	for _, anchor := range e.Anchors {
		anchors = append(anchors, fmt.Sprintf(`"%s" (%s)`, anchor.Text, term.Number(anchor.Links)))
	}
	if len(anchors) > 0 && e.ClassSize > 1 {
		anchors[0] = "For its whole class: " + anchors[0]
	}
	say("Anchors", strings.Join(anchors, ", "))
	if e.Duplicate == "near" {
		sheet.Headingf("See what differs with: %s", p.invocation("diff "+shellWord(e.CanonicalURL)+" "+shellWord(e.URL)))
	}
	if e.Changes > 0 && e.Class != "" {
		sheet.Headingf("See its last change with: %s", p.invocation("diff "+shellWord(e.URL)))
	}
}
