package simulate

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLineBytes = 64 << 20
	maxRank      = 1e12 // far above any crawl's number of pages, and safe to add up
)

// tracedPage is a line of a trace.
type tracedPage struct {
	URL      string    `json:"url"`
	PageRank float64   `json:"pagerank"`
	Changes  []float64 `json:"changes"` // seconds from the start, ascending once parsed
}

// loggedPage is a line of a log.
type loggedPage struct {
	URL     string    `json:"url"`
	Fetches []float64 `json:"fetches"`
}

func readTrace(ctx context.Context, trace io.Reader) ([]tracedPage, error) {
	lines := bufio.NewScanner(transform.NewReader(trace, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	var pages []tracedPage
	lineOf := make(map[string]int)
	number := 1
	for ; lines.Scan(); number++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		page, err := parsePage(line)
		if err != nil {
			return nil, fmt.Errorf("trace line %d: %w", number, err)
		}
		if first, ok := lineOf[page.URL]; ok {
			return nil, fmt.Errorf("trace line %d: repeats the url of line %d", number, first)
		}
		lineOf[page.URL] = number
		pages = append(pages, page)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("trace line %d: longer than %d MiB", number, maxLineBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("read trace: %w", err)
	case len(pages) == 0:
		return nil, errors.New("the trace has no pages")
	}
	return pages, nil
}

func parsePage(line []byte) (tracedPage, error) {
	var page tracedPage
	if err := json.Unmarshal(line, &page); err != nil {
		const want = `want {"url": "...", "pagerank": 1, "changes": [seconds...]}`
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			if wrong.Field == "" {
				return page, fmt.Errorf("a JSON %s; %s", wrong.Value, want)
			}
			return page, fmt.Errorf("%q holds a JSON %s; %s", wrong.Field, wrong.Value, want)
		}
		return page, fmt.Errorf("%w; %s", err, want)
	}
	slices.Sort(page.Changes)
	switch {
	case page.URL == "":
		return page, errors.New(`"url" is missing`)
	case page.PageRank < 0 || page.PageRank > maxRank:
		return page, fmt.Errorf(`"pagerank" must be from 0 to %g, not %g`, maxRank, page.PageRank)
	case page.Changes == nil:
		return page, errors.New(`"changes" is missing; write [] for a page that never changes`)
	case len(page.Changes) > 0 && page.Changes[0] < 0:
		return page, fmt.Errorf(`"changes" are seconds from the start, not %g`, page.Changes[0])
	}
	return page, nil
}

func writeLog(log io.Writer, pages []*page) error {
	buffer := bufio.NewWriter(log)
	lines := json.NewEncoder(buffer)
	lines.SetEscapeHTML(false)
	for _, p := range pages {
		if err := lines.Encode(p.log); err != nil {
			return err
		}
	}
	return buffer.Flush()
}
