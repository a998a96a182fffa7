package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/storage"
)

// partSize is the most characters of Markdown in one answer. Clients cut or refuse much longer ones.
const partSize = 20_000

func readTool() *mcp.Tool {
	return &mcp.Tool{
		Name: "read", Title: "Read a page",
		Description: "Get the main content of a crawled page as Markdown. A long page comes in parts; the answer says how many there are.",
	}
}

type readInput struct {
	URL  string `json:"url" jsonschema:"The page's address. With the #fragment of a heading or a definition, or #page=N for a PDF, the answer is the part that has it."`
	Part int    `json:"part,omitempty" jsonschema:"Which part of a long page to get, from 1."`
}

func (s server) read(ctx context.Context, db *storage.DB, in readInput) (*mcp.CallToolResult, any, error) {
	page, err := s.find(ctx, db, in.URL)
	if err != nil {
		return nil, nil, err
	}
	_, fragment, _ := strings.Cut(strings.TrimSpace(in.URL), "#")
	parts, atFragment := partsOf(page, fragment)
	number := cmp.Or(in.Part, atFragment, 1)
	if number < 1 || number > len(parts) {
		return nil, nil, fmt.Errorf("%s has no part %d; its parts are 1 to %d", page.URL, number, len(parts))
	}

	var text strings.Builder
	fmt.Fprintf(&text, "URL: %s\nTitle: %s\nUpdated: %s\n", page.URL, page.Title, page.UpdatedAt.Format(time.RFC3339))
	if len(parts) > 1 {
		fmt.Fprintf(&text, "Part: %d of %d\n", number, len(parts))
	}
	isLost := fragment != "" && atFragment == 0 && !strings.Contains(page.URL, "#") // a route is part of the address
	if isLost && in.Part == 0 && len(parts) > 1 {
		fmt.Fprintf(&text, "Note: no section has the fragment #%s, so this is the page's start. Use search to find the right one.\n", fragment)
	}
	text.WriteString("\n" + parts[number-1])
	if number < len(parts) {
		fmt.Fprintf(&text, "\n[The page goes on: call read with part %d.]", number+1)
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text.String()}}}, nil, nil
}

// find returns the content at a URL as people type it, or at the end of its redirects.
func (s server) find(ctx context.Context, db *storage.DB, typed string) (*corpus.Page, error) {
	found, err := report.Find(ctx, db, typed)
	if err != nil {
		return nil, err
	}
	if found, err = report.FollowRedirects(ctx, db, found); err != nil {
		return nil, err
	}
	page, err := s.corpus.Page(ctx, db, found.URL, corpus.AllPages)
	if page == nil && err == nil {
		return nil, &report.NoTextError{Page: found}
	}
	return page, err
}

// partsOf joins a page's chunks into parts. It also returns the number of the
// part that a fragment leads to, or 0. As in a browser, the fragment may be escaped.
func partsOf(page *corpus.Page, fragment string) (parts []string, atFragment int) {
	unescaped, _ := url.PathUnescape(fragment) // "" is no section's
	parts = []string{""}
	length := 0
	for _, c := range page.Chunks(corpus.Style{}, partSize) {
		chunkLength := utf8.RuneCountInString(c.Markdown)
		if length+chunkLength > partSize {
			parts, length = append(parts, ""), 0
		}
		parts[len(parts)-1] += c.Markdown
		length += chunkLength
		if atFragment == 0 && (slices.Contains(c.Fragments, fragment) || slices.Contains(c.Fragments, unescaped)) {
			atFragment = len(parts)
		}
	}
	return parts, atFragment
}
