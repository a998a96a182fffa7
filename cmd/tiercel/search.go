package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

func searchCommand(a *app) *cobra.Command {
	var limit, offset int
	cmd := &cobra.Command{
		Use:     "search WORDS...",
		GroupID: groupInspect,
		Short:   "Find pages by their text, title and anchor text",
		Long: `Find the canonical pages that have all the words in their text, their title or
the anchors of links to them, the most relevant and best ranked first.
Case and accents do not matter. Double quotes make a phrase, and a final * lets
a word go on. The first search builds an index in the database.`,
		Example: `  tiercel search reverse proxy
  tiercel search '"virtual host" config*' --limit 50 --json
  tiercel search -- --enable-ssl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			if limit < 0 || offset < 0 {
				return usagef("--limit and --offset must not be negative")
			}
			return a.withDB(cmd.Context(), func(db *storage.DB) error {
				stop := a.showIndexing(db)
				matches, err := db.Search(cmd.Context(), strings.Join(words, " "), cmp.Or(limit, math.MaxInt), offset)
				stop()
				if err != nil {
					return err
				}
				return a.print.matches(matches, offset)
			})
		},
	}
	cmd.Flags().IntVar(&limit, "limit", 10, "the most `results` to show; 0 for all")
	cmd.Flags().IntVar(&offset, "offset", 0, "skip this many `results`")
	return cmd
}

// matchLine is a result as JSON.
type matchLine struct {
	URL     string  `json:"url"`
	Title   string  `json:"title"`
	Snippet string  `json:"snippet"`
	Copies  int     `json:"copies"`
	Score   float64 `json:"score"`
}

func (p printer) matches(matches []storage.Match, offset int) error {
	if len(matches) == 0 && !p.json {
		fmt.Fprintln(p.errOut, "No pages match.")
	}
	out, bold := bufio.NewWriter(p.out), showsBold(p.out)
	for i, m := range matches {
		if p.json {
			if err := printJSON(out, matchLine{m.URL, m.Title, m.Snippet, m.Copies, m.Score}); err != nil {
				return err
			}
			continue
		}
		if i > 0 {
			fmt.Fprintln(out)
		}
		address := term.Safe(m.URL)
		if m.Copies > 0 {
			address += "  (and " + term.Count(m.Copies, "copy", "copies") + ")"
		}
		if !bold {
			m.Marks = nil
		}
		fmt.Fprintf(out, "%2d. %s\n    %s\n    %s\n",
			offset+i+1, term.Safe(cmp.Or(m.Title, "(no title)")), address, embolden(m.Snippet, m.Marks))
	}
	return out.Flush()
}

func embolden(text string, marks [][2]int) string {
	var out strings.Builder
	done := 0
	for _, mark := range marks {
		out.WriteString(term.Safe(text[done:mark[0]]) + "\x1b[1m" + term.Safe(text[mark[0]:mark[1]]) + "\x1b[0m")
		done = mark[1]
	}
	return out.String() + term.Safe(text[done:])
}
