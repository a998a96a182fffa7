package fetch

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/tiercel-crawler/tiercel/crawler/fetch/gunzip"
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

// borrow returns an item of the pool, or a fresh one. Releasing b puts it back.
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
			coding = strings.TrimSpace(coding)
			switch coding {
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
		r := borrow(b, &pools.gzip, func() *gunzip.Reader { return new(gunzip.Reader) })
		return r, r.Reset(in)
	case "deflate":
		// The standard says zlib, but many servers send a bare stream.
		head, _ := in.Peek(2)
		if isZlibHeader(head) {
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

// isZlibHeader follows RFC 1950: the method is deflate, the window at most 32 KiB, and the two bytes a multiple of 31.
func isZlibHeader(head []byte) bool {
	const deflate, maxWindow = 8, 7
	if len(head) < 2 {
		return false
	}
	method, window := head[0]&0x0f, head[0]>>4
	return method == deflate && window <= maxWindow && binary.BigEndian.Uint16(head)%31 == 0
}
