// Package expect has the assertions that the tests of several packages share.
package expect

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// NoError ends the test if there is an error.
func NoError(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Error fails the test unless there is an error whose message has the text.
func Error(tb testing.TB, err error, text string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		tb.Errorf("got %v, want an error with %q", err, text)
	}
}

// Equal fails the test if two values differ. Nil equals empty, and floats may differ by their rounding.
func Equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(1e-9, 0))
	if diff != "" {
		tb.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
