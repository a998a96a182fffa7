package fetch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
)

const (
	maxCodings    = 4
	maxZstdWindow = 8 << 20 // RFC 9659
)

// decoders keeps buffers and decompressors between requests: making one costs more than a small page does.
type decoders struct {
	buffers, gzip, flate, brotli, zstd sync.Pool
}

type borrowed struct {
	pool *sync.Pool
	item any
}

// borrow returns an item of the pool, or a fresh one, until b is released.
func borrow[T any](b *body, pool *sync.Pool, fresh func() T) T {
	item, ok := pool.Get().(T)
	if !ok {
		item = fresh()
	}
	b.borrowed = append(b.borrowed, borrowed{pool, item})
	return item
}

func (b *body) release() {
	for _, loan := range b.borrowed {
		if buffer, ok := loan.item.(*bufio.Reader); ok {
			buffer.Reset(nil) // every decoder reads from one, so none keeps the answer alive
		}
		loan.pool.Put(loan.item)
	}
}

func (b *body) buffer(r io.Reader) *bufio.Reader {
	buffer := borrow(b, &b.fetcher.decoders.buffers, func() *bufio.Reader { return bufio.NewReaderSize(nil, bufferSize) })
	buffer.Reset(r)
	return buffer
}

// contentCodings lists the codings in the order that they were applied.
func contentCodings(header http.Header) []string {
	var codings []string
	for _, value := range header["Content-Encoding"] {
		for coding := range strings.SplitSeq(strings.ToLower(value), ",") {
			switch coding = strings.TrimSpace(coding); coding {
			case "", "identity", "none", "binary", "7bit", "8bit":
			default:
				// Some servers put the charset here, and browsers let it pass.
				if _, err := htmlindex.Get(coding); err != nil {
					codings = append(codings, coding)
				}
			}
		}
	}
	return codings
}

// decode stacks a decoder for each coding on the wire. It returns io.EOF for an empty body.
func (b *body) decode() (io.Reader, error) {
	if len(b.codings) > maxCodings {
		return nil, &Error{Rejected, fmt.Sprintf("the body is compressed more than %d times", maxCodings)}
	}
	var r io.Reader = &b.wire
	for _, coding := range slices.Backward(b.codings) {
		in := b.buffer(r)
		if _, err := in.Peek(1); err != nil {
			return nil, err
		}
		out, err := b.decoder(coding, in)
		if err != nil {
			return nil, err
		}
		r = &stage{ctx: b.wire.ctx, from: out}
	}
	return r, nil
}

func (b *body) decoder(coding string, in *bufio.Reader) (io.Reader, error) {
	pools := &b.fetcher.decoders
	switch coding {
	case "gzip", "x-gzip":
		r := gzipMembers{borrow(b, &pools.gzip, func() *gzip.Reader { return new(gzip.Reader) }), in}
		return r, r.next()
	case "deflate":
		// The standard says zlib, but many servers send a bare stream.
		if head, _ := in.Peek(2); len(head) == 2 && head[0]&0x8f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
			return zlib.NewReader(in)
		}
		r := borrow(b, &pools.flate, func() io.ReadCloser { return flate.NewReader(in) })
		return r, r.(flate.Resetter).Reset(in, nil)
	case "br":
		r := borrow(b, &pools.brotli, func() *brotli.Reader { return new(brotli.Reader) })
		return r, r.Reset(in)
	case "zstd":
		r := borrow(b, &pools.zstd, func() *zstd.Decoder {
			// Only a bad option fails. With a concurrency of one there is no goroutine to stop.
			r, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
			return r
		})
		return r, r.Reset(in)
	}
	return nil, &Error{Rejected, "the body has an unknown Content-Encoding"}
}

// gzipMembers reads one gzip member after another. Like a browser, and unlike
// gzip.Reader, it ignores whatever a server prints after the last.
type gzipMembers struct {
	member *gzip.Reader
	in     *bufio.Reader
}

func (g gzipMembers) next() error {
	err := g.member.Reset(g.in)
	g.member.Multistream(false)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF // there was at least the start of a header
	}
	return err
}

func (g gzipMembers) Read(p []byte) (int, error) {
	for {
		n, err := g.member.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if magic, _ := g.in.Peek(2); string(magic) != "\x1f\x8b" {
			return n, io.EOF
		}
		if err := g.next(); n > 0 || err != nil {
			return n, err
		}
	}
}
