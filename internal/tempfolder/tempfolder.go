// Package tempfolder makes temporary folders that do not pile up when processes are killed.
package tempfolder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	prefix   = "tiercel-temp-"
	lockName = "lock"
	dataName = "data"
)

// Folder is a temporary folder. It is locked while it is in use, and the system
// drops the lock when its owner dies, which tells others that they may remove it.
type Folder struct {
	root string
	lock *flock.Flock
}

func at(root string) Folder { return Folder{root, flock.New(filepath.Join(root, lockName))} }

// New makes a folder that only this user can read. It first removes those that killed processes have left.
func New() (Folder, error) {
	sweep()
	root, err := os.MkdirTemp("", prefix)
	if err != nil {
		return Folder{}, fmt.Errorf("make a temporary folder (TMPDIR says where): %w", err)
	}
	f := at(root)
	if err = f.lock.Lock(); err == nil {
		err = os.Mkdir(f.Path(), 0o700)
	}
	if err != nil {
		return Folder{}, errors.Join(err, f.Remove())
	}
	return f, nil
}

// Path is where to write.
func (f Folder) Path() string { return filepath.Join(f.root, dataName) }

// Remove deletes the folder with all that is in it. It may be called again.
func (f Folder) Remove() error { return errors.Join(f.lock.Close(), os.RemoveAll(f.root)) }

func sweep() {
	entries, _ := os.ReadDir(os.TempDir()) // New reports a folder that cannot be used
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		f := at(filepath.Join(os.TempDir(), entry.Name()))
		if _, err := os.Stat(f.Path()); err != nil {
			continue // it is another user's, or so new that it is not locked yet
		}
		abandoned, _ := f.lock.TryLock()
		if abandoned {
			_ = f.Remove() // the next sweep tries again
		}
	}
}
