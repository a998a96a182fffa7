package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	draftPrefix, draftSuffix = ".tiercel-", ".part"
	// abandonedAfter is how long a draft lies untouched before its writer is taken for dead.
	abandonedAfter = 10 * time.Minute
)

// SweepBeside removes the drafts that killed commands have left where path is written.
// [Write] does so itself. What cannot be removed stays.
func SweepBeside(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if IsAbandoned(entry) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

// IsAbandoned reports whether a file is such a draft, or SQLite's journal of one.
func IsAbandoned(entry fs.DirEntry) bool {
	name := strings.TrimSuffix(entry.Name(), "-journal")
	if !strings.HasPrefix(name, draftPrefix) || !strings.HasSuffix(name, draftSuffix) {
		return false
	}
	info, err := entry.Info()
	return err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) > abandonedAfter
}
