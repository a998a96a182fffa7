package main

import (
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

func fetchCommand(a *app) *cobra.Command {
	var style corpus.Style
	cmd := &cobra.Command{
		Use:     "fetch URL",
		GroupID: groupCrawl,
		Short:   "Print one page as Markdown, to try selectors and rendering",
		Long: `Fetch one page as a crawl would, and print its main content as Markdown. It obeys
robots.txt, follows redirects and uses the crawl's settings if there is a crawl,
which it does not change. What this command is given does not stay.`,
		Example: `  tiercel fetch https://example.com/shop/kettle
  tiercel fetch https://example.com/shop/kettle --set content.include=.price
  tiercel fetch https://example.com/app/ --render`,
		Args:        oneURL("to fetch"),
		Annotations: readsSettings(),
		RunE: func(cmd *cobra.Command, urls []string) error {
			// A log into a closed pipe would end the process before it has removed its temporary folder.
			brokenPipes := make(chan os.Signal, 1)
			signal.Notify(brokenPipes, syscall.SIGPIPE)
			page, err := crawler.FetchPage(cmd.Context(), a.setup(), urls[0])
			signal.Stop(brokenPipes)
			if err != nil {
				return err
			}
			if page.Note != "" {
				a.log.Warn(page.Note, "url", page.URL)
			}
			return a.printFetched(page, page.Markdown(style))
		},
	}
	addRenderFlag(cmd, a)
	addStyleFlags(cmd, &style)
	return cmd
}

func (a *app) printFetched(page *crawler.FetchedPage, markdown string) error {
	if a.print.json {
		return printJSON(a.print.out, struct {
			URL       string              `json:"url"`
			Title     string              `json:"title"`
			Rendered  bool                `json:"rendered"`
			Extracted map[string][]string `json:"extracted"`
			Markdown  string              `json:"markdown"`
		}{page.URL, page.Title, page.Rendered, page.Extracted, markdown})
	}
	for _, name := range slices.Sorted(maps.Keys(page.Extracted)) {
		a.log.Info(fmt.Sprintf("extracted %s: %q", name, page.Extracted[name]))
	}
	if isTerminal(a.print.out) {
		lines := strings.Split(strings.ReplaceAll(markdown, "\t", "    "), "\n")
		for i, line := range lines {
			lines[i] = term.Safe(line)
		}
		markdown = strings.Join(lines, "\n")
	}
	_, err := fmt.Fprintln(a.print.out, markdown)
	return err
}
