package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	defaultResults = 10
	maxResults     = 50
)

func searchTool() *mcp.Tool {
	return &mcp.Tool{
		Name: "search", Title: "Search the crawl",
		Description: "Find the crawled pages that contain ALL the given words, best first. " +
			"This is a keyword search: give a few distinctive words rather than a question, and drop some if nothing is found.",
	}
}

type searchInput struct {
	Query  string `json:"query" jsonschema:"Words to find. Double quotes make a phrase, and a final * matches any ending."`
	Limit  int    `json:"limit,omitempty" jsonschema:"How many results to give: 10 by default, and 50 at most."`
	Offset int    `json:"offset,omitempty" jsonschema:"How many of the best results to skip."`
}

type searchOutput struct {
	Results []searchResult `json:"results"`
}

type searchResult struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

func search(ctx context.Context, db *storage.DB, in searchInput) (*mcp.CallToolResult, searchOutput, error) {
	out := searchOutput{Results: []searchResult{}}
	if strings.TrimSpace(in.Query) == "" {
		return nil, out, errors.New("query needs at least one word")
	}
	if in.Limit < 0 || in.Limit > maxResults {
		return nil, out, fmt.Errorf("limit is from 1 to %d, not %d", maxResults, in.Limit)
	}
	matches, err := db.Search(ctx, in.Query, cmp.Or(in.Limit, defaultResults), in.Offset)
	for _, match := range matches {
		out.Results = append(out.Results, searchResult{match.URL, match.Title, match.Snippet})
	}
	return nil, out, err
}
