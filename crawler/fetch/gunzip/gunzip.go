// Package gunzip reads gzip as browsers do: member after member, ignoring whatever
// a server prints after the last. A gzip.Reader takes such output for damage.
package gunzip

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// Reader decompresses a stream. It is ready after Reset, and can be reused.
type Reader struct {
	member gzip.Reader
	in     *bufio.Reader
}

// Starts reports whether the next bytes of in are the start of gzip data.
func Starts(in *bufio.Reader) bool {
	magic, _ := in.Peek(2)
	return string(magic) == "\x1f\x8b"
}

// Reset reads a gzip header from in, and makes r decompress what follows.
func (r *Reader) Reset(in *bufio.Reader) error {
	r.in = in
	err := r.member.Reset(in)
	r.member.Multistream(false)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (r *Reader) Read(p []byte) (int, error) {
	for {
		n, err := r.member.Read(p)
		if !errors.Is(err, io.EOF) || !Starts(r.in) {
			return n, err
		}
		if err := r.Reset(r.in); n > 0 || err != nil {
			return n, err
		}
	}
}
