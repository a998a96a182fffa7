//go:build unix

package chromium

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSweepRemovesOnlyAbandonedProfiles(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var profiles [2]profile
	for i := range profiles {
		var err error
		if profiles[i], err = newProfile(); err != nil {
			t.Fatal(err)
		}
	}
	inUse, abandoned := profiles[0], profiles[1]
	if err := abandoned.lock.Unlock(); err != nil { // as the death of its owner does
		t.Fatal(err)
	}
	Sweep()
	if left, _ := filepath.Glob(filepath.Join(os.TempDir(), "*")); len(left) != 1 || left[0] != inUse.folder {
		t.Errorf("left are %q, want only %s", left, inUse.folder)
	}
	if err := inUse.remove(); err != nil {
		t.Error(err)
	}
}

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
