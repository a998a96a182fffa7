//go:build unix

package fetch

import (
	"math"
	"syscall"
)

// openFileLimit returns the soft limit, which Go has raised to the hard one at start-up.
func openFileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}
