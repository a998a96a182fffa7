package chromium

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	folderPrefix = "tiercel-browser-"
	lockName     = "lock"
	dataName     = "profile"
)

// profile is a browser's temporary folder. It is locked while it is in use, and
// the system drops the lock when its owner dies, which tells Sweep what it may remove.
type profile struct {
	folder string
	lock   *flock.Flock
}

func profileAt(folder string) profile {
	return profile{folder, flock.New(filepath.Join(folder, lockName))}
}

func newProfile() (profile, error) {
	folder, err := os.MkdirTemp("", folderPrefix)
	if err != nil {
		return profile{}, err
	}
	p := profileAt(folder)
	if err = p.lock.Lock(); err == nil {
		err = os.Mkdir(p.data(), 0o700)
	}
	if err != nil {
		return profile{}, errors.Join(err, p.remove())
	}
	return p, nil
}

// data is the folder that the browser writes to.
func (p profile) data() string { return filepath.Join(p.folder, dataName) }

func (p profile) remove() error {
	return errors.Join(p.lock.Close(), os.RemoveAll(p.folder))
}

// Sweep removes the profile folders that killed processes have left.
func Sweep() {
	entries, _ := os.ReadDir(os.TempDir()) // Start reports a folder that cannot be used
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		p := profileAt(filepath.Join(os.TempDir(), entry.Name()))
		if _, err := os.Stat(p.data()); err != nil {
			continue // it is another user's, or so new that it is not locked yet
		}
		abandoned, _ := p.lock.TryLock()
		if abandoned {
			_ = p.remove() // the next sweep tries again
		}
	}
}
