package document_test

import (
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

func TestCollapsedTextReadsLikeAnyText(t *testing.T) {
	build := func(add func(*document.Builder, []byte)) *document.Document {
		var b document.Builder
		for _, piece := range []string{" a b ", "c", " ", "d\ufffd", "", " é", "f "} {
			b.Start(document.Strong)
			add(&b, []byte(piece))
			b.End()
			add(&b, []byte(piece))
		}
		return b.Document()
	}
	got, want := build((*document.Builder).CollapsedText), build((*document.Builder).TextBytes)
	if got.Text() != want.Text() || got.Markdown(document.MarkdownOptions{}) != want.Markdown(document.MarkdownOptions{}) {
		t.Errorf("got %q, want %q", got.Markdown(document.MarkdownOptions{}), want.Markdown(document.MarkdownOptions{}))
	}
}
