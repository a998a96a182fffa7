package pdfium

import (
	"errors"
	"fmt"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
)

// A File is what was extracted from a PDF.
type File struct {
	Title   string
	Outline []Bookmark
	Pages   []Page
	IsXFA   bool // It is a form that only Adobe's viewer lays out.
}

// A Bookmark is an entry of a file's outline.
type Bookmark struct {
	Title string
	Level int // from 1
	Page  int // from 0
}

// fileReader reads an open PDF.
type fileReader struct {
	pdf      pdfium.Pdfium
	document references.FPDF_DOCUMENT
	tagged   bool
	form     references.FPDF_FORMHANDLE // "" for a file without one
}

func readFile(pdf pdfium.Pdfium, data []byte, limits Limits, progress func()) (*File, error) {
	opened, err := pdf.OpenDocument(&requests.OpenDocument{File: &data})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return nil, ErrEncrypted
	case err != nil:
		return nil, errors.New("the PDF is damaged or cut short")
	}
	r := &fileReader{pdf: pdf, document: opened.Document}
	count, err := pdf.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: r.document})
	switch {
	case err != nil || count.PageCount <= 0:
		return nil, errors.New("the PDF is damaged: it has no pages")
	case count.PageCount > limits.Pages:
		return nil, limit.Errorf("the PDF has %d pages, more than the limit of %d", count.PageCount, limits.Pages)
	}

	// A file's text is worth having even if these parts of it are unreadable.
	file := &File{Outline: r.outline()}
	if title, err := pdf.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: r.document, Tag: "Title"}); err == nil {
		file.Title = title.Value
	}
	if catalog, err := pdf.FPDFCatalog_IsTagged(&requests.FPDFCatalog_IsTagged{Document: r.document}); err == nil {
		r.tagged = catalog.IsTagged
	}
	if form, err := pdf.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: r.document}); err == nil && form.FormType != enums.FPDF_FORMTYPE_NONE {
		file.IsXFA = form.FormType == enums.FPDF_FORMTYPE_XFA_FULL
		defer r.openForm()()
	}

	room := limits.Text
	for index := range count.PageCount {
		progress()
		page, err := r.page(index, room)
		switch {
		case errors.Is(err, errTooMuchText):
			return nil, limit.Errorf("the PDF has more text than the limit of %d characters", limits.Text)
		case errors.Is(err, pdfiumerrors.ErrPage):
			page = Page{Damaged: true}
		case err != nil:
			return nil, fmt.Errorf("the PDF is damaged on page %d", index+1)
		}
		room -= page.Characters
		file.Pages = append(file.Pages, page)
	}
	return file, nil
}

// outline walks the bookmarks itself, because go-pdfium's GetBookmarks never
// returns from an outline that has a cycle.
func (r *fileReader) outline() []Bookmark {
	const maxEntries, maxLevel = 20_000, 6
	var (
		entries []Bookmark
		visited int
		walk    func(parent *references.FPDF_BOOKMARK, level int)
	)
	walk = func(parent *references.FPDF_BOOKMARK, level int) {
		first, err := r.pdf.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: r.document, Bookmark: parent})
		if err != nil {
			return
		}
		for mark := first.Bookmark; mark != nil && visited < maxEntries; {
			visited++
			if entry, ok := r.bookmark(*mark, level); ok {
				entries = append(entries, entry)
			}
			if level < maxLevel {
				walk(mark, level+1)
			}
			next, err := r.pdf.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: r.document, Bookmark: *mark})
			if err != nil {
				return
			}
			mark = next.Bookmark
		}
	}
	walk(nil, 1)
	return entries
}

func (r *fileReader) bookmark(mark references.FPDF_BOOKMARK, level int) (Bookmark, bool) {
	const maxTitleBytes = 1024
	title, err := r.pdf.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: mark})
	if err != nil || len(title.Title) > maxTitleBytes {
		return Bookmark{}, false
	}
	dest, err := r.pdf.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: r.document, Bookmark: mark})
	if err != nil || dest.Dest == nil {
		return Bookmark{}, false
	}
	page, err := r.pdf.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: r.document, Dest: *dest.Dest})
	if err != nil || page.Index < 0 {
		return Bookmark{}, false
	}
	return Bookmark{Title: title.Title, Level: level, Page: page.Index}, true
}
