// Package chromiumtest helps tests that need a real browser.
package chromiumtest

import (
	"os"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/render/chromium"
)

// Require returns the path of a browser. Where there is none it skips the test,
// or fails it if TIERCEL_REQUIRE_BROWSER is set.
func Require(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser is slow")
	}
	path, err := chromium.Find("")
	if err != nil && os.Getenv("TIERCEL_REQUIRE_BROWSER") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}
