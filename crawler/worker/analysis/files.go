package analysis

import (
	"errors"

	"github.com/tiercel-crawler/tiercel/crawler/filter"
	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// maxFilesAtOnce bounds memory, as reading one file may take hundreds of megabytes.
const maxFilesAtOnce = 2

// OutcomeOfUnread says what it means that a body could not be read. A file that
// is only beyond a limit is skipped, as links to it work. If an earlier version
// is stored, the visit fails instead, which keeps that.
func OutcomeOfUnread(err error, isStored bool) visit.Outcome {
	_, isBeyondLimit := errors.AsType[limit.Error](err)
	if errors.Is(err, filter.ErrUnsupported) || (isBeyondLimit && !isStored) {
		return visit.Declined
	}
	return visit.Unusable
}
