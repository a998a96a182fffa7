package mcpserver

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tiercel-crawler/tiercel/storage"
)

const maxSites = 100

func sitesTool() *mcp.Tool {
	return &mcp.Tool{
		Name: "sites", Title: "List the sites",
		Description: "List the sites in the crawl, largest first, to learn what questions it can answer. " +
			"Give one as under to search only there. If more is true, call again with a higher offset.",
	}
}

type sitesInput struct {
	Offset int `json:"offset,omitempty" jsonschema:"How many of the largest sites to skip."`
}

type sitesOutput struct {
	Sites []site `json:"sites"`
	More  bool   `json:"more"`
}

type site struct {
	Site      string `json:"site"`
	Documents int    `json:"documents"`
	URL       string `json:"url" jsonschema:"The site's page with the shortest address, which is a place to start reading."`
	Title     string `json:"title" jsonschema:"The title of that page."`
}

// sitesSQL ends a site at the first slash after https://. SQLite takes url and title from the row of the minimum.
const sitesSQL = `
	SELECT site, documents, url, title FROM (
		SELECT substr(url, 1, 8 + instr(substr(url, 9), '/')) AS site, count(*) AS documents, url, title, min(length(url))
		FROM documents GROUP BY site)
	ORDER BY documents DESC, site LIMIT ? OFFSET ?`

func sites(ctx context.Context, db *storage.DB, in sitesInput) (*mcp.CallToolResult, sitesOutput, error) {
	out := sitesOutput{Sites: []site{}}
	if in.Offset < 0 {
		return nil, out, fmt.Errorf("offset must not be negative, as %d is", in.Offset)
	}
	for row, err := range db.Query(ctx, sitesSQL, maxSites+1, in.Offset) {
		var s site
		if err == nil {
			err = row.Scan(&s.Site, &s.Documents, &s.URL, &s.Title)
		}
		if err != nil {
			return nil, out, err
		}
		out.Sites = append(out.Sites, s)
	}
	if len(out.Sites) > maxSites {
		out.Sites, out.More = out.Sites[:maxSites], true
	}
	return nil, out, nil
}
