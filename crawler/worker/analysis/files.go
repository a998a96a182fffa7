package analysis

import (
	"errors"

	"github.com/tiercel-crawler/tiercel/crawler/filter"
	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// maxFilesAtOnce bounds memory, as reading one file may take hundreds of megabytes.
const maxFilesAtOnce = 2

// NoteUnread says in a visit why its body could not be read. A file that
// is only beyond a limit is skipped, as links to it work. If an earlier version
// is stored, the visit fails instead, which keeps that.
func NoteUnread(v *visit.Visit, task visit.Task, err error) {
	v.Outcome, v.Reason = visit.Unusable, err.Error()
	_, isBeyondLimit := errors.AsType[limit.Error](err)
	if errors.Is(err, filter.ErrUnsupported) || (isBeyondLimit && task.Digest == 0) {
		v.Outcome = visit.Declined
	}
	_, v.TooSlow = errors.AsType[limit.Timeout](err)
}
