//go:build unix

package sqlite

import "golang.org/x/sys/unix"

// locklessVFS is SQLite's file layer that takes no locks.
const locklessVFS = "unix-none"

// mayWrite asks without opening the file, because closing it again would drop
// the locks of this process's connections.
func mayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }
