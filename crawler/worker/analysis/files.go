package analysis

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tiercel-crawler/tiercel/crawler/filter"
	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
)

// maxFilesAtOnce bounds memory, as reading one file may take hundreds of megabytes.
const maxFilesAtOnce = 2

// RefusalOf returns why a body is not downloaded, or "" if it is to be read.
func RefusalOf(start filter.Response, want visit.Want) string {
	mediaType := func() string { return cmp.Or(httpheader.MediaType(start.Header.Get("Content-Type")), "no type given") }
	switch format := start.Format(); {
	case format == filter.Unsupported:
		return fmt.Sprintf("%v (%s)", filter.ErrUnsupported, mediaType())
	case format != filter.Page && want != visit.WantSeed && start.IsOnlyForSeeds():
		return fmt.Sprintf("it is data (%s), which is read only if it is a seed", mediaType())
	}
	return ""
}

// OutcomeOfUnread says what it means that a body could not be read. A file that
// is only beyond a limit is skipped, as links to it work. If an earlier version
// is stored, the visit fails instead, which keeps that.
func OutcomeOfUnread(err error, isStored bool) visit.Outcome {
	_, isBeyondLimit := errors.AsType[limit.Error](err)
	if errors.Is(err, filter.ErrUnsupported) || isBeyondLimit && !isStored {
		return visit.Declined
	}
	return visit.Unusable
}
