package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
)

// Kind says what a failure means for the next attempt.
type Kind uint8

// The kinds of failure.
const (
	// Unreachable: the host gave no answer, or none over TLS. It is worth a retry.
	Unreachable Kind = iota + 1
	// Interrupted: the body was cut short or came too slowly. It is worth a retry.
	Interrupted
	// Rejected: the answer cannot be used, and a retry would not help.
	Rejected
	// Private: the address is private, and the request did not allow that.
	Private
	// shortage: this machine could not send the request. Get waits and tries again.
	shortage
)

// Error is a failed request. Its Reason is for users, and holds no secret.
type Error struct {
	Kind   Kind
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// classify explains a request that got no answer. It never repeats err's own
// text, which can quote whatever the server sent.
func classify(err error) *Error {
	// net/http wraps the failures of a request; any other is colly refusing the URL.
	failure, ok := errors.AsType[*url.Error](err)
	if !ok || failure.Op == "parse" || mentions(failure.Err, "unsupported protocol scheme") {
		return &Error{Rejected, "not a valid http or https URL"}
	}
	cause := explain(failure.Err)
	op, ok := errors.AsType[*net.OpError](err)
	atProxy := ok && (op.Op == "proxyconnect" || strings.HasPrefix(op.Op, "socks"))
	if atProxy && cause.Kind != shortage {
		return &Error{Unreachable, "proxy: " + cause.Reason}
	}
	return cause
}

func explain(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	reason := tlsReason(err)
	if reason != "" {
		return &Error{Unreachable, reason}
	}
	_, isNetwork := errors.AsType[net.Error](err)
	// net/http has no types for the rest.
	switch {
	case mentions(err, "headers exceeded", "header list larger"):
		return &Error{Rejected, fmt.Sprintf("the headers are over %d KiB", maxHeaderBytes>>10)}
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.ErrClosedPipe):
		return &Error{Unreachable, "the connection was closed without an answer"}
	case isNetwork && mentions(err, "authentication"):
		return &Error{Unreachable, "the user or password was refused"}
	case !isNetwork && mentions(err, "malformed", "connection broken", "PROTOCOL_ERROR", "COMPRESSION_ERROR"):
		return &Error{Rejected, "the answer is not valid HTTP" + httpDefect(err)}
	}
	return connectError(err)
}

// httpDefect says what the owner of a server that sent invalid HTTP has to correct, or returns "".
func httpDefect(err error) string {
	switch {
	case mentions(err, "malformed MIME header", "invalid header field"):
		return ": one of its header lines lacks a colon or holds a forbidden character; `curl -i` shows the lines"
	case mentions(err, "transfer encoding"):
		return ": its Transfer-Encoding must be `chunked`, given once; an application and its proxy may both be setting it"
	case mentions(err, "Content-Length"):
		return ": its Content-Length is not a number, or is given twice with different values"
	case mentions(err, "malformed HTTP"):
		return ": it does not begin with a status line such as `HTTP/1.1 200 OK`"
	}
	return ""
}

// tlsReason returns "" unless err is a failure of TLS itself.
func tlsReason(err error) string {
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "the TLS certificate is for another host name"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "the TLS certificate has expired or is not valid yet"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the TLS certificate is not from a trusted authority (fetch.ca_file)"
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return "the server does not speak TLS on this port"
	}
	if mentions(err, "tls: protocol version not supported", "tls: server selected unsupported protocol version") {
		return "the TLS handshake failed: the server offers no version from TLS 1.2 on"
	}
	text := err.Error()
	if strings.HasPrefix(text, "tls: ") || strings.Contains(text, "remote error: tls: ") {
		return "the TLS handshake failed"
	}
	return ""
}

func connectError(err error) *Error {
	local := shortageError(err)
	if local != nil {
		return local
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return lookupError(err)
	}
	reason := "the connection failed"
	switch netErr, ok := errors.AsType[net.Error](err); {
	case ok && netErr.Timeout(), errors.Is(err, context.DeadlineExceeded):
		reason = "the connection timed out (fetch.timeout)"
	case errors.Is(err, syscall.ECONNREFUSED):
		reason = "the connection was refused"
	case errors.Is(err, syscall.ECONNRESET):
		reason = "the connection was reset"
	case errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH):
		reason = "there is no route to the host"
	}
	return &Error{Unreachable, reason}
}

// lookupError explains a lookup that gave no address, with or without an error.
func lookupError(err error) *Error {
	local := shortageError(err)
	if local != nil {
		return local
	}
	dns, ok := errors.AsType[*net.DNSError](err)
	isUnknown := ok && dns.IsNotFound
	if err == nil || isUnknown {
		return &Error{Unreachable, "no such host in DNS"}
	}
	return &Error{Unreachable, "the DNS lookup failed"}
}

func mentions(err error, phrases ...string) bool {
	text := err.Error()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
