package main

import (
	"context"
	"fmt"
	"io"
	"iter"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/atomicfile"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/scheduler/simulate"
	"github.com/tiercel-crawler/tiercel/storage"
)

func simulateCommand(a *app) *cobra.Command {
	var (
		trace, log string
		days       float64
	)
	cmd := &cobra.Command{
		Use:     "simulate",
		GroupID: groupMaintain,
		Short:   "Show what the layer settings would cost and give, without fetching",
		Long: `Show the requests a day and the freshness that the layer settings would give, by
the crawler's own policy. It judges by what the crawl has learned of its pages,
or replays a trace: one {"url", "pagerank", "changes": [seconds...]} a line.
It assumes that hosts may be asked that often; status says where they may not.
The log of a replay has one {"url", "fetches": [seconds...]} a line.`,
		Example: `  tiercel simulate --config news.yaml --set layers.budget=5000
  tiercel simulate --trace changes.jsonl --days 90 --log fetches.jsonl`,
		Args:        cobra.NoArgs,
		Annotations: readsSettings(),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			const maxDays = 36500
			run, err := a.settings(cmd.Context())
			if err != nil {
				return err
			}
			var result simulate.Result
			switch {
			case !(days > 0 && days <= maxDays):
				return usagef("--days must be above 0 and at most %d", maxDays)
			case trace != "":
				result, err = replay(cmd, run.Layers, trace, log, time.Duration(days*float64(24*time.Hour)))
			case log != "":
				return usagef("--log needs --trace")
			default:
				result, err = forecast(cmd.Context(), a, run.Layers)
			}
			if err != nil {
				return err
			}
			if a.print.json {
				return printJSON(cmd.OutOrStdout(), result)
			}
			return printForecast(cmd.OutOrStdout(), result)
		},
	}
	cmd.Flags().StringVar(&trace, "trace", "", "a `file` of change times to replay; - reads standard input")
	cmd.Flags().Float64Var(&days, "days", 30, "how many `days` of the trace to replay")
	cmd.Flags().StringVar(&log, "log", "", "a `file` for the times of the replay's fetches")
	return cmd
}

func replay(cmd *cobra.Command, layers config.Layers, tracePath, logPath string, horizon time.Duration) (result simulate.Result, err error) {
	trace, err := openInput(cmd, "trace", tracePath)
	if err != nil {
		return result, err
	}
	defer trace.Close()
	run := func(log io.Writer) error {
		result, err = simulate.Trace(cmd.Context(), layers, trace, horizon, log)
		return err
	}
	if logPath == "" {
		err = run(nil)
	} else {
		err = atomicfile.Write(logPath, run)
	}
	return result, err
}

func forecast(ctx context.Context, a *app, layers config.Layers) (result simulate.Result, err error) {
	err = a.withDB(ctx, func(db *storage.DB) error {
		return storage.ReadSchedule(ctx, db, &layers, func(pages iter.Seq[scheduler.Page]) {
			result = simulate.Forecast(layers.Policy(), pages)
		})
	})
	return result, err
}

func printForecast(out io.Writer, result simulate.Result) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "layer\tpages\trequests a day\tfresh\t")
	for _, row := range append(result.Layers, result.Total) {
		freshness := "-"
		if row.Pages > 0 {
			freshness = fmt.Sprintf("%.1f%%", 100*row.Freshness)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t\n", row.Layer, term.Number(row.Pages), report.Rate(row.RequestsPerDay), freshness)
	}
	fmt.Fprintln(table, "\nFresh is the share of the time that a stored page is up to date, weighted by PageRank.")
	if result.OverBudget {
		fmt.Fprintf(table, "The layers' intervals alone need %s requests a day, which outranks the budget of %s.\n",
			report.Rate(result.LeastRequestsPerDay), report.Rate(result.Budget))
	}
	if result.FetchedOnce > 0 {
		fmt.Fprintf(table, "For %s fetched only once, the pace of change is a guess. Most will slow down.\n",
			term.Count(result.FetchedOnce, "page", "pages"))
	}
	return table.Flush()
}
