package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	defaultResults = 10
	maxResults     = 50
)

func searchTool() *mcp.Tool {
	return &mcp.Tool{
		Name: "search", Title: "Search the crawl",
		Description: "Find the crawled pages that answer a question or have some keywords, best first. " +
			"It matches words in any of their forms but knows no synonyms, so use the words and the language that the pages would. " +
			"Pages with all the words come first; the others list what they lack as missing. " +
			"To get the section that matched, call read with the result's url, # and its anchor.",
	}
}

type searchInput struct {
	Query  string `json:"query" jsonschema:"A question, or words to find. A phrase in double quotes must be there as written, and a final * matches any ending."`
	Under  string `json:"under,omitempty" jsonschema:"Keep to the URLs that start so, such as https://example.com/docs/. The tool sites lists the sites."`
	Limit  int    `json:"limit,omitempty" jsonschema:"How many results to give: 10 by default, and 50 at most."`
	Offset int    `json:"offset,omitempty" jsonschema:"How many of the best results to skip."`
}

type searchOutput struct {
	Results []searchResult `json:"results"`
}

type searchResult struct {
	URL     string   `json:"url"`
	Anchor  string   `json:"anchor"`
	Title   string   `json:"title"`
	Snippet string   `json:"snippet"`
	Missing []string `json:"missing,omitempty" jsonschema:"The words of the query that the page lacks."`
	CopyOf  string   `json:"copy_of,omitempty" jsonschema:"The page of which this one is a copy, or a near copy with words of its own."`
}

func (s server) search(ctx context.Context, db *storage.DB, in searchInput) (*mcp.CallToolResult, searchOutput, error) {
	out := searchOutput{Results: []searchResult{}}
	if strings.TrimSpace(in.Query) == "" {
		return nil, out, errors.New("query needs at least one word")
	}
	if in.Limit < 0 || in.Limit > maxResults {
		return nil, out, fmt.Errorf("limit is from 1 to %d, not %d", maxResults, in.Limit)
	}
	under, err := corpus.Prefixes(in.Under)
	if err != nil {
		return nil, out, fmt.Errorf("under %w", err)
	}
	request := storage.SearchRequest{Query: in.Query, Under: under, Limit: cmp.Or(in.Limit, defaultResults), Offset: in.Offset}
	results, err := s.corpus.Search(ctx, db, request)
	for _, m := range results.Matches {
		out.Results = append(out.Results, searchResult{m.URL, m.Anchor, m.Title, m.Snippet, m.Missing, m.CopyOf})
	}
	return nil, out, err
}
