package fetch

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
)

// maxPreallocation bounds the memory that a mere Content-Length can claim.
const maxPreallocation = 2 << 20

// Response is a server's answer.
type Response struct {
	Status int
	// Header is as the server sent it, less any value that repeats a secret.
	// Its Content-Encoding and Content-Length describe the body before decoding.
	Header http.Header
	// Withheld says why the request went without its host's login, if it did.
	Withheld visit.Withheld
	// Body is the decoded body with its secrets masked, valid until consume returns.
	// It can peek at 8 KiB. A body that is cut short ends in an *Error, never in io.EOF.
	Body *bufio.Reader

	isMasked bool  // the address has asterisks in place of a secret
	size     int64 // of the decoded body; -1 if unknown
	reserve  func(bytes int64) error
	deadline *deadline
}

func newResponse(answer *http.Response, body *body, hidden secrets) *Response {
	hidden.dropFrom(answer.Header)
	return &Response{Status: answer.StatusCode, Header: answer.Header, Body: body.buffered, size: body.size()}
}

// Reason describes the status of an answer that is a failure, with a withheld login or a mask that may be its cause.
func (r *Response) Reason() string {
	reason := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.Status, http.StatusText(r.Status)))
	// A private page is often said not to exist.
	isRefusal := slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, r.Status)
	if isRefusal && r.Withheld != visit.NotWithheld {
		reason += ": " + r.Withheld.String()
	} else if r.isMasked {
		reason += ": a secret of fetch.sites was masked in its address; if that is a cookie but no login, leave it out"
	}
	return reason
}

// Reserve calls the request's Reserve with the timeout paused. ReadAll does so
// itself; a caller that streams Body should do so for what it keeps.
func (r *Response) Reserve(bytes int64) error {
	if r.reserve == nil {
		return nil
	}
	defer r.deadline.pause()()
	return r.reserve(bytes)
}

// ReadAll reads the body into buf, which it overwrites and grows as needed.
// A body of over limit bytes is Rejected. After an
// error the result is empty, and still good as the next call's buf.
func (r *Response) ReadAll(buf []byte, limit int64) ([]byte, error) {
	buf = buf[:0]
	if r.size > limit {
		return buf, tooLarge(limit)
	}
	for room := 0; ; {
		if len(buf) == room {
			next := int(r.nextRoom(int64(room), limit))
			if err := r.Reserve(int64(next - room)); err != nil {
				return buf[:0], err
			}
			room = next
		}
		tooSmallForKnownSize := r.size >= 0 && cap(buf) < room
		if len(buf) == cap(buf) || tooSmallForKnownSize {
			buf = append(make([]byte, 0, room), buf...)
		}
		n, err := r.Body.Read(buf[len(buf):min(room, cap(buf))])
		buf = buf[:len(buf)+n]
		switch {
		case int64(len(buf)) > limit:
			return buf[:0], tooLarge(limit)
		case err == io.EOF:
			return buf, nil
		case err != nil:
			return buf[:0], err
		}
	}
}

// nextRoom returns the size to which a full buffer grows. That is at most one
// byte more than the body may have, which is needed to see where it ends.
func (r *Response) nextRoom(room, limit int64) int64 {
	switch {
	case r.size < room: // it is unknown
		return min(max(2*room, bufferSize)-1, limit) + 1
	case room == 0:
		return min(r.size, maxPreallocation) + 1
	}
	return r.size + 1
}

// TooLargeError is the Rejected error for a body that is over its limit.
type TooLargeError struct{ rejected *Error }

func (e TooLargeError) Error() string { return e.rejected.Reason }

func (e TooLargeError) Unwrap() error { return e.rejected }

func tooLarge(limit int64) error {
	unit := "bytes"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if limit == 0 || limit%1024 != 0 {
			break
		}
		limit, unit = limit/1024, larger
	}
	return TooLargeError{&Error{Rejected, fmt.Sprintf("the body is over %d %s (fetch.max_body)", limit, unit)}}
}

// RetryAfter returns the pause that the server asks for, if it does. The caller should cap it.
func (r *Response) RetryAfter(now time.Time) (time.Duration, bool) {
	return httpheader.RetryAfter(r.Header, now)
}
