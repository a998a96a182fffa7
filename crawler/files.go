package crawler

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tiercel-crawler/tiercel/crawler/internal/discover"
	"github.com/tiercel-crawler/tiercel/crawler/internal/fetch"
	"github.com/tiercel-crawler/tiercel/internal/httpheader"
	"github.com/tiercel-crawler/tiercel/internal/reader"
	"github.com/tiercel-crawler/tiercel/internal/reader/limit"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// maxFilesAtOnce bounds memory, as reading one file may take hundreds of megabytes.
const maxFilesAtOnce = 2

// refusalOf returns why a body is not downloaded, or "" if it is to be read.
func refusalOf(start reader.Response, want visit.Want) string {
	mediaType := func() string { return cmp.Or(httpheader.MediaType(start.Header.Get("Content-Type")), "no type given") }
	switch format := start.Format(); {
	case format == reader.Unsupported:
		return fmt.Sprintf("%v (%s)", reader.ErrUnsupported, mediaType())
	case format != reader.Page && want != visit.WantSeed && start.IsOnlyForSeeds():
		return fmt.Sprintf("it is data (%s), which is read only if it is a seed", mediaType())
	}
	return ""
}

// outcomeOfUnread says what it means that a body could not be read. A file that
// is only beyond a limit is skipped, as links to it work. If an earlier version
// is stored, the visit fails instead, which keeps that.
func outcomeOfUnread(err error, isStored bool) visit.Outcome {
	_, isBeyondLimit := errors.AsType[limit.Error](err)
	if errors.Is(err, reader.ErrUnsupported) || isBeyondLimit && !isStored {
		return visit.Declined
	}
	return visit.Unusable
}

// readDocument reads a whole body into the buffer, and reports whether there is one to analyse.
func (vr *visitor) readDocument(v *visit.Visit, r *fetch.Response, task visit.Task, buffer *[]byte) (ok bool, err error) {
	prefix, _ := r.Body.Peek(reader.PrefixBytes) // readBody has seen any error
	isFile := reader.Response{URL: v.URL, Header: v.Header, Body: prefix}.Format() != reader.Page
	*buffer, err = r.ReadAll(*buffer, vr.settings.Fetch.MaxBody)
	if _, tooLarge := errors.AsType[fetch.TooLargeError](err); tooLarge && isFile {
		v.Outcome, v.Reason = outcomeOfUnread(limit.Error(err.Error()), task.Digest != 0), err.Error()
		return false, nil
	}
	return err == nil, err
}

// listLinks makes a visit to an llms.txt a listing of its links.
func (a *analyser) listLinks(ctx context.Context, v *visit.Visit, response reader.Response) error {
	read, err := a.read(ctx, response, nil)
	if err != nil {
		return err
	}
	var listing discover.Listing
	for _, link := range read.page.Links {
		listing.Entries = append(listing.Entries, discover.Entry{URL: link.Href})
	}
	v.Listing = a.resolveListing(v.URL, listing)
	return nil
}
