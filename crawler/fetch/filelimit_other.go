//go:build !unix

package fetch

import "math"

// openFileLimit returns a number that is never reached, since only Unix has such a limit.
func openFileLimit() int { return math.MaxInt32 }
