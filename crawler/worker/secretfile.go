package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/internal/membudget"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

const maskLength = 8

// maskFile takes a visit whose body has been analysed. The fetcher cannot see a secret in a file
// that is compressed, such as a PDF, and it cannot be taken out of one. So a file that shows
// its site's login is replaced by its Markdown, with the login masked.
func (vr *Visitor) maskFile(ctx context.Context, v *visit.Visit, task visit.Task, body []byte, memory *membudget.Lease) error {
	if v.Document == nil || !v.Document.File || !vr.showsSecret(v) {
		return nil
	}
	title, _ := json.Marshal(vr.fetcher.ReplaceSecrets(v.URL, v.Document.Title, strings.Repeat("*", maskLength))) // which is YAML too, and cannot fail
	v.Body, v.Document = nil, nil
	markdown, err := vr.analyser.Markdown(ctx, v, body)
	if err != nil {
		return err
	}
	masked := vr.fetcher.ReplaceSecrets(v.URL, markdown, strings.Repeat(`\*`, maskLength))
	servedDigest := v.Digest
	v.Header.Set("Content-Type", "text/markdown; charset=utf-8")
	err = vr.analyser.Analyse(ctx, v, task, fmt.Appendf(nil, "---\ntitle: %s\n---\n%s", title, masked), memory)
	v.Digest = servedDigest
	switch {
	case v.Document == nil:
	case vr.showsSecret(v): // marks lie within it
		v.Body, v.Document, v.Outcome, v.Reason = nil, nil, visit.Unusable, "it holds the site's login, which cannot be masked in it"
	default:
		v.Document.Note = cmp.Or(v.Document.Note, "it holds the site's login, so it is stored as Markdown with that masked")
	}
	return err
}

func (vr *Visitor) showsSecret(v *visit.Visit) bool {
	if len(vr.settings.Fetch.Sites) == 0 {
		return false
	}
	parts := []string{v.Document.Title, v.Document.Text}
	for _, link := range v.Document.Links {
		parts = append(parts, link.URL)
	}
	shown := strings.Join(parts, "\n")
	return vr.fetcher.ReplaceSecrets(v.URL, shown, "") != shown
}
