package report

import (
	"bytes"
	"context"
	"strings"

	"github.com/PuerkitoBio/goquery"
	nethtml "golang.org/x/net/html"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/internal/document/diff"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage"
)

// CompareWholePages sets the titles and all the text of two pages against each
// other. That shows what parts near copies whose main texts are the same.
// If either is a file, which has nothing around its main text, the result is Same.
func CompareWholePages(ctx context.Context, db *storage.DB, before, after Page) (Comparison, error) {
	r := newReader(ctx, db)
	c := Comparison{Old: before.URL, New: after.URL}
	oldText, newText := r.wholeText(before.ID), r.wholeText(after.ID)
	if oldText == "" || newText == "" {
		c.Same = true
		return c, r.err
	}
	c.compare(diff.Version{Title: before.Title, Text: oldText}, diff.Version{Title: after.Title, Text: newText})
	return c, r.err
}

// wholeText returns the text in a page's stored body, with a line for each run between two tags.
// It is empty for a file, and for a page that nests too deeply to be parsed.
func (r *reader) wholeText(id int64) string {
	var (
		packed, hash []byte
		contentType  string
	)
	if !r.get(`SELECT r.packed, r.body_hash, p.content_type FROM _responses r JOIN _pages p ON p.id = r.page WHERE r.page = ? AND p.content_type LIKE '%html%'`,
		args{id}, &packed, &hash, &contentType) {
		return ""
	}
	packer, err := visit.NewPacker()
	if err != nil {
		r.err = err
		return ""
	}
	body, err := packer.Unpack(packed, hash)
	if err != nil {
		r.err = err
		return ""
	}
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(html.DecodeText(body, contentType)))
	if err != nil {
		return ""
	}
	page.Find("head, script, style, template, noscript").Remove()
	var lines []string
	for node := range page.Get(0).Descendants() {
		words := strings.Fields(node.Data)
		if node.Type == nethtml.TextNode && len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}
