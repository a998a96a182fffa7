// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives fill a buffered draft, which replaces the file at path only if
// all went well. A device or pipe, such as /dev/stdout, is written directly.
func Write(path string, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return write(path, os.O_WRONLY, fill)
	}
	return Replace(path, func(draft string) error { return write(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fill) })
}

// Replace has create make a file under a name beside path, and renames it to
// path only if all went well.
func Replace(path string, create func(draft string) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: its folder does not exist", path)
	}
	draft := filepath.Join(filepath.Dir(path), ".tiercel-"+rand.Text()+".part")
	defer os.Remove(draft)
	if err := create(draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func write(path string, flags int, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = fill(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil && flags&os.O_CREATE != 0 {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}
