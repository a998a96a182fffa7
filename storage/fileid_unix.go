//go:build unix

package storage

import (
	"os"
	"syscall"
)

// fileID returns a number that a file keeps when it is renamed, and that a copy does not have.
func fileID(path string) (uint64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return info.Sys().(*syscall.Stat_t).Ino, nil
}
