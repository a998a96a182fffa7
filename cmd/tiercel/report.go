package main

import (
	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/term"
)

// printReport prints a result as JSON, or has write lay it out.
func (a *app) printReport(cmd *cobra.Command, result any, write func(*term.Sheet)) error {
	if a.json {
		return printJSON(cmd.OutOrStdout(), result)
	}
	sheet := term.NewSheet(cmd.OutOrStdout())
	write(sheet)
	return sheet.Flush()
}

// writeFirst lays out the first few items of a list as a table, and says how many more there are.
func writeFirst[T any](sheet *term.Sheet, heading, align string, items []T, row func(T) []any) {
	const few = 10
	if len(items) == 0 {
		return
	}
	var rows [][]any
	for _, item := range items[:min(len(items), few)] {
		rows = append(rows, row(item))
	}
	sheet.Headingf("%s", heading)
	sheet.Table(align, rows)
	if len(items) > few {
		sheet.Linef("  and %s more", term.Number(len(items)-few))
	}
}
