package sqlite

import "os"

// locklessVFS is SQLite's file layer that takes no locks.
const locklessVFS = "win32-none"

// mayWrite goes by the read-only attribute, which means nothing on a folder.
func mayWrite(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.IsDir() || info.Mode().Perm()&0o200 != 0)
}
