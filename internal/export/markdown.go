package export

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/filter"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Markdown writes each page's main content to a file under root, and removes
// the files that earlier exports wrote there for other pages.
func (e Exporter) Markdown(ctx context.Context, root string, pages Pages) (Tally, error) {
	r, err := e.newRenderer(ctx)
	if err != nil {
		return Tally{}, err
	}
	target, err := openFolder(root)
	if err != nil {
		return Tally{}, err
	}
	for row, err := range e.DB.Query(ctx, `
		SELECT url, ifnull(title, ''), updated_at, header, packed, body_hash FROM _responses r WHERE has_text AND `+pages.condition()) {
		var (
			p       storedPage
			content []byte
		)
		if err == nil {
			err = row.Scan(&p.url, &p.title, &p.updatedAt, &p.header, &p.packed, &p.hash)
		}
		if err == nil {
			content, err = r.render(ctx, p)
		}
		if err == nil {
			err = target.put(p.url, content)
		}
		if err != nil {
			return target.tally, err
		}
	}
	err = target.sweep(ctx)
	return target.tally, err
}

type storedPage struct {
	url, title, header string
	updatedAt          int64
	packed, hash       []byte
}

// renderer turns stored pages into Markdown files.
type renderer struct {
	filter *filter.Filter
	packer *visit.Packer
}

// newRenderer follows the crawl's settings, not the command's, so that the files agree with the documents.
func (e Exporter) newRenderer(ctx context.Context) (*renderer, error) {
	settings, err := storage.StoredSettings(ctx, e.DB)
	if err != nil {
		return nil, err
	}
	contentFilter, err := filter.New(settings.Content.Include, settings.Content.Exclude)
	if err != nil {
		return nil, err
	}
	packer, err := visit.NewPacker()
	return &renderer{contentFilter, packer}, err
}

// render leaves out of the front matter what moves while the page does not, such as its rank.
func (r *renderer) render(ctx context.Context, p storedPage) ([]byte, error) {
	body, err := r.packer.Unpack(p.packed, p.hash)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.url, err)
	}
	page, err := r.filter.Read(ctx, body, headerValue(p.header, "Content-Type"))
	if err != nil {
		return nil, err
	}
	markdown := strings.TrimSuffix(page.Document.Markdown(document.MarkdownOptions{URL: p.url}), "\n")
	// What Go quotes is valid YAML, given valid UTF-8.
	return fmt.Appendf(nil, "%s%q\ntitle: %s\nupdated: %s\n---\n\n%s\n", signature, p.url, strconv.QuoteToGraphic(p.title),
		time.UnixMilli(p.updatedAt).UTC().Format(time.RFC3339), markdown), nil
}
