package fetch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	bufferSize = 8 << 10
	// An unread body is drained if that is cheaper than a new connection.
	maxDrainBytes = 64 << 10
	maxDrainTime  = 50 * time.Millisecond
)

// body reads an answer's content through its decoders, and explains what goes wrong.
type body struct {
	fetcher  *Fetcher
	answer   *http.Response
	codings  []string
	wire     stage
	decoded  io.Reader // nil until the first read: an unwanted body needs no decoder
	borrowed []borrowed
	buffered *bufio.Reader
	err      error // kept, as bufio reports an error only once
}

// stage is the input of a decoder. It watches the deadline, because stacked
// decoders can work for hours on a few bytes without yielding any.
type stage struct {
	ctx   context.Context
	from  io.Reader
	count int64
	err   error
}

func (s *stage) Read(p []byte) (n int, err error) {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err == nil {
		n, s.err = s.from.Read(p)
		s.count += int64(n)
	}
	return n, s.err
}

func (f *Fetcher) openBody(ctx context.Context, answer *http.Response, hidden secrets) *body {
	b := &body{fetcher: f, answer: answer, wire: stage{ctx: ctx, from: answer.Body}}
	status := answer.StatusCode
	if status < http.StatusOK || status == http.StatusNoContent || status == http.StatusNotModified {
		// These have no body. After a 101 net/http offers the bare connection, with no deadline.
		b.wire.err, b.err = io.EOF, io.EOF
	} else {
		b.codings = contentCodings(answer.Header)
	}
	b.buffered = b.buffer(hidden.mask(b))
	return b
}

// size returns the length of the decoded body, or -1 if only reading will tell.
func (b *body) size() int64 {
	if len(b.codings) > 0 || b.err != nil {
		return -1
	}
	return b.answer.ContentLength
}

func (b *body) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	var (
		n   int
		err error
	)
	if b.decoded == nil {
		b.decoded, err = b.decode()
	}
	if err == nil {
		n, err = b.decoded.Read(p)
	}
	if err != nil {
		b.err = b.explain(err)
	}
	return n, b.err
}

// explain returns io.EOF at the true end of the body, and an *Error otherwise.
func (b *body) explain(err error) error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	wireFailed := b.wire.err != nil && !errors.Is(b.wire.err, io.EOF)
	switch {
	case errors.Is(err, io.EOF) && !wireFailed:
		return io.EOF
	case errors.Is(context.Cause(b.wire.ctx), context.DeadlineExceeded):
		return &Error{Interrupted, fmt.Sprintf("the body was not complete within %v (fetch.timeout)", b.fetcher.timeout)}
	case wireFailed, errors.Is(err, io.ErrUnexpectedEOF):
		return &Error{Interrupted, "the body was cut short"}
	}
	return &Error{Rejected, "the body is not valid in its Content-Encoding"}
}

// drain reads a short rest of the body, so that the connection can be used again.
// It calls abort if that takes too long.
func (b *body) drain(abort func()) {
	isOver := b.wire.err != nil || b.answer.Body == http.NoBody
	blocksConnection := b.answer.ProtoMajor <= 1 && !b.answer.Close
	isLong := b.answer.ContentLength-b.wire.count > maxDrainBytes
	if isOver || !blocksConnection || isLong {
		return
	}
	defer time.AfterFunc(maxDrainTime, abort).Stop()
	_, _ = io.CopyN(io.Discard, &b.wire, maxDrainBytes+1)
}
