package document

import "testing"

func TestInsertKeepsBothDocumentsStructure(t *testing.T) {
	list := func(b *Builder, text string) {
		b.Start(List)
		b.Start(Item)
		b.StartLink("/" + text)
		b.Text(text)
		b.End()
		b.End()
		b.End()
	}
	var inner, outer Builder
	inner.StartHeading(2, "")
	inner.Text("Inner")
	inner.End()
	list(&inner, "two")

	list(&outer, "one")
	outer.Start(Quote)
	outer.Insert(inner.Document())
	outer.End()
	outer.Text("End")

	doc := outer.Document()
	const want = "- [one](http://a.test/one)\n\n> ## Inner\n>\n> - [two](http://a.test/two)\n\nEnd"
	if got := doc.Markdown(MarkdownOptions{URL: "http://a.test/"}); got != want || doc.Text() != "one\nInner\ntwo\nEnd" {
		t.Errorf("got %q with the text %q", got, doc.Text())
	}
}
