// Package e2e tests the tiercel binary as users run it.
package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	repository     = ".."
	binaryVariable = "TIERCEL_E2E_BINARY"
)

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		m.Run() // every test that needs the binary skips
		return
	}
	dir, err := os.MkdirTemp("", "tiercel-e2e")
	if err != nil {
		log.Fatal(err)
	}
	if err := build(dir); err != nil {
		_ = os.RemoveAll(dir)
		log.Fatal(err)
	}
	m.Run()
	_ = os.RemoveAll(dir)
}

func build(dir string) error {
	path := filepath.Join(dir, "tiercel")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	// wazero caches compiled code by its version, which is "dev" in tests. With the same here, PDFium is compiled once.
	// -s leaves out the symbols, which are much of the linker's work.
	const linkFlags = "-ldflags=-s -X github.com/tetratelabs/wazero/internal/version.version=dev"
	if out, err := exec.Command("go", "build", linkFlags, "-o", path, repository+"/cmd/tiercel").CombinedOutput(); err != nil {
		return fmt.Errorf("build tiercel: %w\n%s", err, out)
	}
	return os.Setenv(binaryVariable, path)
}

// binary returns the path of the program. It also lists the source folders: go
// test reuses a pass until something that a test has read changes, and knows
// nothing of what the build read.
func binary(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("the binary is not built under -short")
	}
	_ = filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != repository && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
	return os.Getenv(binaryVariable)
}
