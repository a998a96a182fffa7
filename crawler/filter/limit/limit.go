// Package limit has the error for a file that may be sound, but is beyond one of the readers' limits.
package limit

import "fmt"

// An Error says which limit a file is beyond, in words that serve as a page's reason.
type Error string

func (e Error) Error() string { return string(e) }

// Errorf returns an Error.
func Errorf(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }
