package webhook

import (
	"context"
	"log/slog"
	"time"
)

const (
	// pollInterval is how often an idle sender looks for new entries.
	pollInterval = 250 * time.Millisecond
	// saveInterval spares the writer a transaction for each delivery. After a
	// crash, the deliveries of that long are repeated.
	saveInterval = time.Second

	firstRetry = time.Second
	lastRetry  = 5 * time.Minute
	// maxRetryAfter caps the pause that a receiver may ask for.
	maxRetryAfter = time.Hour

	// Once the crawl is over, a sender goes on for drainTime at most, and gives
	// up on a receiver that fails for longer than drainPatience.
	drainTime     = 30 * time.Second
	drainPatience = 4 * time.Second
)

// Sender delivers one webhook's backlog.
type Sender struct {
	Endpoint *Endpoint
	Backlog  Backlog
	Log      *slog.Logger
	// Cursor is that of the last entry that was delivered or passed over.
	Cursor int64

	saved   int64
	savedAt time.Time
}

// Run delivers events as they are stored, and returns at once when parent ends.
// After crawl has ended, it returns when the backlog is empty or emptying it
// would take long. Its errors are those of the Backlog, never a receiver's.
func (s *Sender) Run(parent, crawl context.Context) error {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	defer context.AfterFunc(crawl, func() {
		sleep(ctx, drainTime)
		cancel()
	})()

	s.saved = s.Cursor
	caughtUp, err := s.deliverAll(ctx, crawl)
	if err != nil && ctx.Err() == nil {
		return err
	}
	if !caughtUp && crawl.Err() != nil && parent.Err() == nil {
		s.Log.Warn("left a webhook's remaining changes to the next crawl")
	}
	if s.Cursor == s.saved {
		return nil
	}
	return s.save("")
}

func (s *Sender) deliverAll(ctx, crawl context.Context) (caughtUp bool, err error) {
	for !ended(ctx) {
		crawlIsOver := ended(crawl) // read first, so that its last entries are seen
		event, cursor, err := s.Backlog.Next(ctx, s.Cursor)
		if err != nil {
			return false, err
		}
		if event != nil {
			if delivered, err := s.deliver(ctx, crawl, *event); !delivered {
				return false, err
			}
		}
		if s.Cursor = cursor; s.Cursor != s.saved && time.Since(s.savedAt) >= saveInterval {
			if err := s.save(""); err != nil {
				return false, err
			}
		}
		if event == nil && crawlIsOver {
			return true, nil
		}
		if event == nil {
			sleepWhile(ctx, crawl, pollInterval)
		}
	}
	return false, nil
}

// deliver tries one event until it is accepted or the sender has to stop.
func (s *Sender) deliver(ctx, crawl context.Context, event Event) (delivered bool, err error) {
	started := time.Now()
	for backoff := firstRetry; ; backoff = min(2*backoff, lastRetry) {
		retryAfter, failure := s.Endpoint.post(ctx, event)
		switch isRetry := backoff > firstRetry; {
		case failure == nil && isRetry:
			s.Log.Info("a webhook takes deliveries again")
			s.savedAt = time.Time{} // so that its error is cleared at once
			return true, nil
		case failure == nil || ended(ctx):
			return failure == nil, nil
		case !isRetry:
			s.Log.Warn("a webhook failed, and its changes wait: "+failure.Error(), "entry", event.ID, "url", event.URL)
		}
		if err := s.save(failure.Error()); err != nil {
			return false, err
		}
		switch pause := max(backoff, min(retryAfter, maxRetryAfter)); {
		case time.Since(started)+pause <= drainPatience:
			sleep(ctx, pause)
		case ended(crawl):
			return false, nil
		default:
			// The crawl's end brings a last attempt, unless the receiver asked for the pause.
			if finished := sleepWhile(ctx, crawl, pause); !finished && retryAfter > 0 {
				return false, nil
			}
		}
	}
}

// ended reports whether a context is done, which for a sender is a signal and no error.
func ended(ctx context.Context) bool { return ctx.Err() != nil }

func (s *Sender) save(failure string) error {
	s.saved, s.savedAt = s.Cursor, time.Now()
	return s.Backlog.Save(s.Cursor, failure)
}

func sleep(ctx context.Context, d time.Duration) { sleepWhile(ctx, ctx, d) }

// sleepWhile waits for d, and reports whether both contexts lasted that long.
func sleepWhile(ctx, other context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
	case <-other.Done():
	}
	return false
}
