package export

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/corpus"
)

// Markdown writes each page's main content to a file under root, and removes
// the files that earlier exports wrote there for other pages.
func (e Exporter) Markdown(ctx context.Context, root string, selection corpus.Selection) (Tally, error) {
	target, err := openFolder(root)
	if err != nil {
		return Tally{}, err
	}
	for page, err := range e.pages(ctx, selection) {
		if err == nil {
			err = target.put(page.URL, e.markdownFile(page))
		}
		if err != nil {
			return target.tally, err
		}
	}
	err = target.sweep(ctx)
	return target.tally, err
}

// markdownFile leaves out of the front matter what moves while the page does not, such as its rank.
func (e Exporter) markdownFile(p *corpus.Page) []byte {
	// What Go quotes is valid YAML, given valid UTF-8.
	return fmt.Appendf(nil, "%s%q\ntitle: %s\nupdated: %s\n---\n\n%s\n", signature, p.URL, strconv.QuoteToGraphic(p.Title),
		p.UpdatedAt.Format(time.RFC3339), strings.TrimSuffix(p.Markdown(e.Style), "\n"))
}
