package crawler

import (
	"time"

	"github.com/tiercel-crawler/tiercel/storage"
)

// latecomerInterval is how often a run that has other work looks for latecomers.
const latecomerInterval = time.Minute

// latecomers finds, for a run without Watch, the pages that come due while it runs or
// within a tenth of their wait. It makes them due by the horizon, so that the queue takes them.
type latecomers struct {
	writer   *storage.Writer
	horizon  time.Time
	nextLook time.Time
}

// look returns the hosts whose due times have changed. It looks only now and then, unless the run has no other work.
func (l *latecomers) look(now time.Time, finished bool) (hosts []int64, err error) {
	if !finished && now.Before(l.nextLook) {
		return nil, nil
	}
	l.nextLook = now.Add(latecomerInterval)
	return l.writer.BringForward(l.horizon)
}
