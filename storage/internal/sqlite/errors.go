package sqlite

import (
	"context"
	"errors"
	"fmt"

	modernc "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Explain adds the file's name to an error, and advice where the machine is the cause.
func Explain(path string, err error) error {
	switch code := resultCode(err); {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case code&0xff == sqlite3.SQLITE_FULL, code == sqlite3.SQLITE_IOERR_WRITE,
		code == sqlite3.SQLITE_IOERR_SHMSIZE, code == sqlite3.SQLITE_IOERR_FSYNC:
		return fmt.Errorf("cannot write %s: the disk is full or a size limit was reached; "+
			"all that was stored is safe, so make room and run the command again (%w)", path, err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// IsReadOnly reports whether err comes of writing to a file that cannot be written.
func IsReadOnly(err error) bool { return resultCode(err)&0xff == sqlite3.SQLITE_READONLY }

// IsBusy reports whether err comes of another connection's lock.
func IsBusy(err error) bool { return resultCode(err)&0xff == sqlite3.SQLITE_BUSY }

// resultCode returns the extended result code in err, or 0.
func resultCode(err error) int {
	if cause, ok := errors.AsType[*modernc.Error](err); ok {
		return cause.Code()
	}
	return 0
}
