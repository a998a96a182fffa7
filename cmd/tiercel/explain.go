package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/config"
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
scheme, and a path alone is looked for on the seeds' sites.

Of a URL that is not in the crawl, it says whether the scope would take it and
which key decides, and exits with 1. Try other settings with --set.`,
		Example: `  tiercel explain https://example.com/news/story
  tiercel explain /news/story --json
  tiercel explain /tag/birds --set scope.exclude=/tag/`,
		Args: oneURL("to explain"),
		RunE: func(cmd *cobra.Command, urls []string) error {
			err := a.withDB(cmd.Context(), func(db *storage.DB) error { return explain(cmd.Context(), a, db, urls[0]) })
			_, isConfig := errors.AsType[*config.Error](err)
			noCrawl := errors.Is(err, fs.ErrNotExist) && !isConfig
			if noCrawl && !strings.HasPrefix(urls[0], "/") {
				return cmp.Or(printTrial(cmd.Context(), a, nil, urls[0]), err)
			}
			return err
		},
	}
}

func explain(ctx context.Context, a *app, db *storage.DB, url string) error {
	page, err := report.Find(ctx, db, url)
	if errors.Is(err, report.ErrNotFound) {
		return cmp.Or(printTrial(ctx, a, db, url), err)
	}
	if err != nil {
		return err
	}
	explanation, err := report.Explain(ctx, db, page.ID)
	if err != nil {
		return err
	}
	if a.isGivenSettings() {
		if explanation.Why.Scope, err = tryOtherScope(ctx, a, db, page.URL); err != nil {
			return err
		}
	}
	return a.print.report(explanation, func(sheet *term.Sheet) { a.print.writeExplanation(sheet, explanation) })
}

// printTrial says what the scope would do with a URL that is not in the crawl.
func printTrial(ctx context.Context, a *app, db *storage.DB, url string) error {
	run, err := a.settings(ctx)
	if err != nil {
		return err
	}
	trial, err := report.TryScope(ctx, db, run.Config, url)
	if err != nil {
		return err
	}
	return a.print.report(trial, func(sheet *term.Sheet) {
		sheet.Linef("%s", trial.URL)
		sheet.Wrap(fmt.Sprintf("%-10s", "Scope"), trial.Why)
	})
}

// tryOtherScope returns "" unless this run is given another scope than the crawl has.
func tryOtherScope(ctx context.Context, a *app, db *storage.DB, url string) (string, error) {
	run, err := a.settings(ctx)
	if err != nil || !slices.ContainsFunc(run.Edited, func(key string) bool { return strings.HasPrefix(key, "scope.") }) {
		return "", err
	}
	trial, err := report.TryScope(ctx, db, run.Config, url)
	return "The given settings differ from the crawl's. " + trial.Why, err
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
	say("Scope", e.Why.Scope)
	say("Scripts", e.Why.Rendering)
	say("Outage", p.describeHold(e.Hold, time.Now()))
	say("Rank", e.Why.Rank)
	say("Class", e.Why.Class)
	last := e.LastElection
	if last != nil {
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
		sheet.Headingf("See what differs with: %s", p.invocation("diff "+term.ShellWord(e.CanonicalURL)+" "+term.ShellWord(e.URL)))
	}
	if e.Changes > 0 && e.Class != "" {
		sheet.Headingf("See its last change with: %s", p.invocation("diff "+term.ShellWord(e.URL)))
	}
}
