package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/cmd/tiercel/internal/demo"
)

const demoDatabase = "tiercel-demo.db"

func demoCommand(a *app) *cobra.Command {
	var database string
	cmd := &cobra.Command{
		Use:     "demo",
		GroupID: groupCrawl,
		Short:   "Crawl a small bundled site, and see elections and layers at work",
		Long: `Crawl a small bundled site, and see elections and layers at work. It takes a few
seconds, needs no network and has settings of its own. It leaves a database to
explore, replacing that of an earlier demo but never any other.`,
		Example: `  tiercel demo
  tiercel dupes --db ` + demoDatabase,
		Args: cobra.NoArgs,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if a.configFile != "" || len(a.set) > 0 {
				a.log.Warn("the demo has settings of its own; --config and --set are only checked")
			}
			a.database = database
			return a.start(cmd, args)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			story, err := demo.Run(cmd.Context(), a.database, a.log)
			if err != nil {
				return err
			}
			if a.print.json {
				return printJSON(cmd.OutOrStdout(), struct {
					Database string `json:"database"`
					demo.Story
				}{a.database, story})
			}
			return a.print.demo(story)
		},
	}
	// This hides the common --db, whose default is the user's own crawl.
	cmd.Flags().StringVar(&database, "db", demoDatabase, "the SQLite `file` to leave behind")
	return cmd
}

func (p printer) demo(story demo.Story) error {
	formerCanonical := story.Elections[len(story.Elections)-1].First.URL
	var next strings.Builder
	for _, command := range []string{"status", "dupes", "explain " + formerCanonical, "search falcon", "serve"} {
		next.WriteString("  " + p.invocation(command) + "\n")
	}
	_, err := fmt.Fprintf(p.out, `
%s
NEXT
All of this was read from %s. Look for yourself:

%s
Then crawl a site of your own: tiercel crawl https://example.com/
`, story, p.database, &next)
	return err
}
