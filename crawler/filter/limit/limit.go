// Package limit has the error for a file that may be sound, but is beyond one of the readers' limits.
package limit

import (
	"fmt"
	"time"
)

// An Error says which limit a file is beyond, in words that serve as a page's reason.
type Error string

func (e Error) Error() string { return string(e) }

// Errorf returns an Error.
func Errorf(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }

// A Timeout is the Error for a limit of time, which the same file may keep to another time.
type Timeout struct {
	What    string // was being read
	Allowed time.Duration
}

func (t Timeout) Error() string { return t.Unwrap().Error() }

func (t Timeout) Unwrap() error {
	return Errorf("reading %s took longer than the limit of %g s", t.What, t.Allowed.Seconds())
}
