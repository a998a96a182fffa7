// Freshness compares Tiercel's recrawl policy with three others that make as
// many fetches, and prints the table of docs/performance.md.
//
//	go run ./bench/freshness [-seed N] [-changes FILE]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

func main() {
	seed := flag.Uint64("seed", 1, "the seed of the invented changes, the ranks and the first waits")
	changes := flag.String("changes", "", "a JSON `file` of real change times to compare on too; see docs/performance.md")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background(), os.Stdout, *seed, *changes); err != nil {
		fmt.Fprintln(os.Stderr, "freshness:", err)
		os.Exit(1)
	}
}

// scenario is a row of the table.
type scenario struct {
	name   string
	trace  trace
	budget float64 // refetches a day for a page
}

func run(ctx context.Context, out io.Writer, seed uint64, changesFile string) error {
	const pages, days = 2000, 120
	invented := invent(seed, pages, days)
	scenarios := []scenario{
		{"Invented", invented, 0.5},
		{"Invented, on a small budget", invented, 0.1},
		{"Invented, for 30 days", invent(seed, pages, 30), 0.5},
		{"Invented, with equal ranks", invented.withEqualRanks(), 0.5},
	}
	if changesFile != "" {
		recorded, err := readChanges(changesFile, seed)
		if err != nil {
			return err
		}
		scenarios = append(scenarios, scenario{"Real", recorded, 0.2})
	}
	return printTable(ctx, out, scenarios)
}

func printTable(ctx context.Context, out io.Writer, scenarios []scenario) error {
	header := []string{"Trace", "Refetches a day for a page", "Tiercel"}
	for _, b := range baselines() {
		header = append(header, b.name)
	}
	header = append(header, "Against the best")
	fmt.Fprintf(out, "| %s |\n%s|\n", strings.Join(header, " | "), strings.Repeat("|---", len(header)))
	for _, s := range scenarios {
		c, err := compare(ctx, s.trace, s.budget)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		fmt.Fprintf(out, "| %s | %.2f | %.2f%% |", s.name, c.refetches, 100*c.tiercel)
		for _, staleness := range c.baselines {
			fmt.Fprintf(out, " %.2f%% |", 100*staleness)
		}
		fmt.Fprintf(out, " %.2f |\n", c.tiercel/slices.Min(c.baselines))
	}
	return nil
}
