// Package filter is the content filter. It is the one place that decides what a
// response is (format.go) and what a crawl does with it (use.go), and has it read by one
// of the packages below. Crawls, workers, rebuilds and exports all come through here, so they agree.
//
// Its names, and those of the packages below it, are not promised to other programs.
package filter

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/filter/data"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
	"github.com/tiercel-crawler/tiercel/crawler/filter/markdown"
	"github.com/tiercel-crawler/tiercel/crawler/filter/parsed"
	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// timeLimit is for files other than PDFs, whose reader has its own.
const timeLimit = time.Minute

// ErrUnsupported means that a body is of no type that is read.
var ErrUnsupported = errors.New("it is not a type of document that is read")

// A Reader reads responses. It is safe for concurrent use.
type Reader struct{ pdf *pdf.Reader }

// New returns a Reader, which the caller must close.
func New() *Reader { return &Reader{pdf.NewReader()} }

// Close frees the Reader's memory until it is next used. No call of Read may be in progress.
func (r *Reader) Close() error { return r.pdf.Close() }

// Read reads a response, with the given filter if it is a page. It keeps no reference to the body.
//
// It fails with ctx's error, with ErrUnsupported, with a limit.Error, or for a
// damaged file. Such an error is worded as a page's reason.
func (r *Reader) Read(ctx context.Context, response Response, pages *html.Filter) (*parsed.Body, error) {
	format := response.Format()
	switch format {
	case Unsupported:
		return nil, ErrUnsupported
	case Page:
		return pages.Read(ctx, response.Body, response.typedAs(cmp.Or(response.pageType(), htmlType)))
	default:
		f, err := r.readFile(ctx, response, format)
		if err != nil {
			return nil, err
		}
		return f.body(response.Name(), format), nil
	}
}

func (r *Reader) readFile(ctx context.Context, response Response, format Format) (f file, err error) {
	if format == PDF {
		result, err := r.pdf.Read(ctx, response.Body)
		if err != nil {
			return file{}, err
		}
		f = file{document: result.Document, moreLinks: result.Links, note: result.Note}
		if result.OnlyPictures {
			f.unread = response.Body
		}
		return f, nil
	}

	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, limit.Timeout{What: "the file", Allowed: timeLimit})
	defer cancel()
	if format == Office {
		return readOffice(ctx, response.Body)
	}
	text := html.DecodeText(response.Body, response.typedAs(plainType))
	if format == Markdown {
		f.document, f.moreLinks, err = markdown.Read(ctx, text)
		return f, err
	}
	read := map[Format]func([]byte) *document.Document{JSON: data.JSON, XML: data.XML, CSV: data.CSV}[format]
	return file{document: read(text), isData: true}, nil
}
