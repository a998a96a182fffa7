package chromium

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTheBrowserInheritsNoSecret(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for a browser is a shell script")
	}
	for _, name := range []string{"SITE_TOKEN", "NATS_TOKEN", "https_proxy", "OTHER"} {
		t.Setenv(name, name)
	}
	path := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho \"[$SITE_TOKEN$NATS_TOKEN$https_proxy$OTHER]\" >&2"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := Start(t.Context(), Options{Path: path, SecretVariables: []string{"SITE_TOKEN"}, MaxMessage: 1000})
	if err == nil || !strings.Contains(err.Error(), "[OTHER]") {
		t.Errorf("got %v", err)
	}
}
