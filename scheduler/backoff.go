package scheduler

import "time"

const firstRetry = 5 * time.Minute

// RetryWait returns the longest wait of a page after a number of failed visits
// in a row: five minutes, and four times as long for each further one.
func RetryWait(failures int) time.Duration { return grow(firstRetry, failures) }

// Backoff is like [RetryWait] for a whole site, whose pages may be in any layer.
// So it starts at the interval of the fastest if that is shorter.
func (p Policy) Backoff(failures int) time.Duration {
	return grow(min(firstRetry, p.Interval(Realtime)), failures)
}

func grow(first time.Duration, failures int) time.Duration {
	const growthBits, maxSteps = 2, 12
	return first << (growthBits * min(max(failures-1, 0), maxSteps))
}
