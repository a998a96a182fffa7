package scheduler

import "time"

// Backoff returns the wait after a number of failed visits in a row. It starts
// at five minutes, or at the interval of the fastest layer if that is shorter.
func (p Policy) Backoff(failures int) time.Duration {
	const first, growthBits, maxSteps = 5 * time.Minute, 2, 12
	wait := min(first, p.Interval(Realtime))
	return wait << (growthBits * min(max(failures-1, 0), maxSteps))
}
