package main

import (
	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/document/chunk"
	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
)

// markdownFlags shape Markdown and its chunks, alike for all commands that give them.
type markdownFlags struct {
	style      corpus.Style
	chunkSize  int
	noVariants bool
}

func (m *markdownFlags) addTo(cmd *cobra.Command) {
	addStyleFlags(cmd, &m.style)
	cmd.Flags().IntVar(&m.chunkSize, "chunk-size", chunk.DefaultSize, "the most `characters` in a chunk")
	cmd.Flags().BoolVar(&m.noVariants, "no-variants", false, "leave out the lines that copies add to their canonicals")
}

func addStyleFlags(cmd *cobra.Command, style *corpus.Style) {
	cmd.Flags().BoolVar(&style.OmitLinks, "no-links", false, "in Markdown, give only the text of links")
	cmd.Flags().BoolVar(&style.OmitImages, "no-images", false, "leave images out of Markdown")
}

// check refuses the flags that would do nothing. The strings name what asks for Markdown and for chunks.
func (m *markdownFlags) check(cmd *cobra.Command, givesMarkdown bool, markdownBy string, givesChunks bool, chunksBy string) error {
	switch {
	case m.chunkSize < 1:
		return usagef("--chunk-size must be at least 1 character, not %d", m.chunkSize)
	case !givesChunks && cmd.Flags().Changed("chunk-size"):
		return usagef("--chunk-size is only for %s", chunksBy)
	case !givesMarkdown && m.style != corpus.Style{}:
		return usagef("--no-links and --no-images shape Markdown, so they are only for %s", markdownBy)
	case !givesMarkdown && m.noVariants:
		return usagef("only %s have variants, so --no-variants is only for those", markdownBy)
	}
	return nil
}

// corpus returns the pages that are given as Markdown.
func (m *markdownFlags) corpus() corpus.Selection {
	if m.noVariants {
		return corpus.Documents
	}
	return corpus.WithVariants
}
