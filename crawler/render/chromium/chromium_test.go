//go:build unix

package chromium

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABrowserThatDoesNotStartIsQuoted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "browser")
	script := "#!/bin/sh\necho '[1:FATAL:zygote.cc] No usable sandbox!' >&2\necho '#0 0x5621 main' >&2\nexit 5\n"
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", t.TempDir())
	_, err := Start(t.Context(), Options{Path: path, MaxMessage: 1 << 20})
	if err == nil || !strings.HasSuffix(err.Error(), "(exit status 5: [1:FATAL:zygote.cc] No usable sandbox!)") {
		t.Errorf("the error is %v", err)
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
