package filter

import "testing"

func TestPlaceholderTitles(t *testing.T) {
	for _, title := range []string{
		"Untitled-1", "(anonymous)", " R Graphics Output ", "Document1", "Folie 1", "Présentation PowerPoint", "- - -",
		"Microsoft Word - final v3", "Microsoft Office PowerPoint - talk", "report.DOCX", `C:\Users\li\report`,
	} {
		if !isPlaceholder(title) {
			t.Errorf("%q is taken for a title", title)
		}
	}
	for _, title := range []string{"Node.js in a day", "1984", "Presentation 2026", "Book of hours", "Microsoft Word for beginners", "Untitled: a memoir"} {
		if isPlaceholder(title) {
			t.Errorf("%q is taken for a placeholder", title)
		}
	}
}
