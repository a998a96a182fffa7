package fetch

import (
	"context"
	"time"
)

// deadline ends a request's context after fetch.timeout, with context.DeadlineExceeded
// as the cause. Unlike context.WithTimeout it can be paused, since time that is spent
// waiting for this machine's memory is not the server's to answer for.
type deadline struct {
	timer *time.Timer
	at    time.Time
}

func withDeadline(ctx context.Context, timeout time.Duration) (context.Context, *deadline, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	d := &deadline{time.AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) }), time.Now().Add(timeout)}
	return ctx, d, func() {
		d.timer.Stop()
		cancel(nil)
	}
}

// pause stops the clock until resume is called.
func (d *deadline) pause() (resume func()) {
	d.timer.Stop()
	left := time.Until(d.at)
	return func() {
		d.at = time.Now().Add(left)
		d.timer.Reset(left)
	}
}
