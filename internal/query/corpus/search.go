package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage"
)

// mayHaveAnchors leaves out PDFs and office files, which are slow to read and have none.
const mayHaveAnchors = `(
	SELECT content_type NOT LIKE 'application/%' OR content_type LIKE 'application/xhtml%' FROM pages WHERE url = r.url) IS NOT false`

// Search runs a search, and reads each match's page to name the section that matches best.
func (r *Reader) Search(ctx context.Context, db *storage.DB, request storage.SearchRequest) (storage.SearchResults, error) {
	var readErr error
	request.Sections = func(url string) []document.Section {
		for page, err := range r.query(ctx, db, WithVariants, `r.url = ? AND `+mayHaveAnchors, url) {
			if err != nil {
				readErr = err
				return nil
			}
			return page.content.Sections()
		}
		return nil
	}
	results, err := db.RunSearch(ctx, request)
	return results, cmp.Or(err, readErr)
}

// Prefixes returns what stored URLs start with if they start with one that a
// person typed. Without a scheme, that stands for both. For "" there are none.
func Prefixes(typed string) ([]string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return nil, nil
	}
	if strings.HasPrefix(typed, "/") {
		return nil, errors.New("takes the start of a URL with its host, such as https://example.com/docs/")
	}
	spellings := []string{typed}
	if !strings.Contains(typed, "://") {
		spellings = []string{"https://" + typed, "http://" + typed}
	}
	var prefixes []string
	for _, spelling := range spellings {
		prefix, err := weburl.NewNormalizer(nil).WithRoutes().Parse(spelling)
		if err != nil {
			return nil, fmt.Errorf("takes the start of a URL, which %q is not: %w", typed, err)
		}
		prefixes = append(prefixes, prefix)
	}
	return prefixes, nil
}
