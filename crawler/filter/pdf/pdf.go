// Package pdf reads PDFs into the document model.
//
// A PDF only says where each character is drawn. From the runs of text that
// package pdfium extracts, this package drops line numbers (linenumbers.go) and
// running heads (margins.go), puts lines in reading order (order.go), groups them into paragraphs, code and
// tables (blocks.go), and finds the headings (headings.go).
package pdf

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// A Reader reads PDFs. It costs nothing until the first one, and is safe for concurrent use.
type Reader struct{ engine *pdfium.Engine }

// NewReader returns a Reader, which the caller must close.
func NewReader() *Reader {
	return &Reader{pdfium.NewEngine(pdfium.Limits{
		Pages: 5000, Text: 20_000_000, Memory: 256 << 20, Time: 3 * time.Minute, PageTime: 15 * time.Second,
	})}
}

// Close frees the Reader's memory. No call of Read may be in progress.
func (r *Reader) Close() error { return r.engine.Close() }

// A Result is what was read from a PDF.
type Result struct {
	Document *document.Document
	// Links has every address that the file links to, also from pictures and margins.
	Links []string
	// Note says why the file, or some of its pages, gave no text.
	Note string
	// OnlyPictures is set if all the text is a few words on pictures, which may be a scanner's stamp.
	OnlyPictures bool
}

// Read reads a PDF. It fails for one that is damaged or beyond a limit, in words
// that serve as a page's reason. A sound file without text gets a Note instead.
func (r *Reader) Read(ctx context.Context, data []byte) (*Result, error) {
	file, err := r.engine.Extract(ctx, data)
	if errors.Is(err, pdfium.ErrEncrypted) {
		return withoutText(nil, err.Error())
	} else if err != nil {
		return nil, err
	}
	return layOut(file)
}

func layOut(file *pdfium.File) (*Result, error) {
	var (
		links                                    []string
		pictures, damaged, crowded, all, garbled int
	)
	for _, page := range file.Pages {
		links = append(links, page.Links...)
		all, garbled = all+page.Characters, garbled+page.Unmapped
		if page.Crowded {
			crowded++
		}
		if page.Damaged {
			damaged++
		}
		if page.IsPicture {
			pictures++
		}
	}
	onlyPictures := !slices.ContainsFunc(file.Pages, isPageOfText)
	hasText := !onlyPictures || hasWordsBesidesStamps(file.Pages)
	switch {
	case file.IsXFA && len(file.Pages) == 1: // That page only asks for another viewer.
		return withoutText(links, "the PDF has no readable text: it is an XFA form, which only Adobe's viewer shows")
	case !hasText && damaged > 0:
		return nil, errors.New("the PDF is damaged: its pages cannot be read")
	case !hasText && pictures > 0:
		return withoutText(links, "the PDF has no text: it is a scan, and Tiercel does no OCR")
	case 3*garbled > all:
		return withoutText(links, "the PDF has no readable text: its fonts do not say which letters they draw")
	case !hasText:
		return withoutText(links, "the PDF has no text: it may be a scan, and Tiercel does no OCR")
	}

	layers := layersOf(file.Pages)
	dropLineNumbers(layers)
	body := bodyFont(layers)
	dropRunningHeads(layers, len(file.Pages), body.Size)
	blocks := blocksOf(layers, body)
	markHeadings(blocks, file.Outline, body)
	doc := write(withoutContents(blocks, len(file.Pages)))
	doc.Title = file.Title
	note := noteOn(len(file.Pages), pictures, damaged, crowded)
	return &Result{Document: doc, Links: links, Note: note, OnlyPictures: onlyPictures}, nil
}

func withoutText(links []string, reason string) (*Result, error) {
	return &Result{Document: new(document.Document), Links: links, Note: reason}, nil
}

func noteOn(pages, pictures, damaged, crowded int) string {
	var notes []string
	add := func(count int, what string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d of %d", what, count, pages))
		}
	}
	add(damaged, "damaged pages were not read")
	add(pictures, "pages that are pictures were not read")
	add(crowded, "pages with too many objects may lack links, form values or the marks of struck text")
	return strings.Join(notes, "; ")
}
