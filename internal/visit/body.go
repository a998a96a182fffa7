package visit

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

// ErrDamaged is the error for a stored body that is not what was stored.
var ErrDamaged = errors.New("its stored body is damaged; `tiercel crawl --refresh` fetches it again")

// Hash identifies a body or a text.
type Hash [16]byte

// HashOf returns the hash of data.
func HashOf(data []byte) Hash { return xxh3.Hash128(data).Bytes() }

// HashOfText returns the hash of text.
func HashOfText(text string) Hash { return xxh3.HashString128(text).Bytes() }

// Stored is a page's stored response. The analysis sets Document, unless the
// body is damaged.
type Stored struct {
	URL      string
	Header   http.Header
	Packed   []byte
	Rendered bool   // the body is what the page's scripts made of it
	Hash     []byte // of the unpacked body
	Document *Document
}

// Body is a response body, free of any content coding, in its stored form.
type Body struct {
	Hash   Hash
	Packed []byte // one Zstandard frame
}

// Packer converts bodies to and from their stored form. It is safe for
// concurrent use and needs no closing.
type Packer struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
	buffers sync.Pool // of *[]byte
}

// NewPacker returns a Packer.
func NewPacker() (*Packer, error) {
	encoder, err := zstd.NewWriter(nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true),
		zstd.WithEncoderCRC(false)) // a body has its Hash
	if err != nil {
		return nil, fmt.Errorf("set up compression: %w", err)
	}
	decoder, err := zstd.NewReader(nil)
	if err != nil {
		return nil, fmt.Errorf("set up decompression: %w", err)
	}
	return &Packer{encoder, decoder, sync.Pool{New: func() any { return new([]byte) }}}, nil
}

// Pack returns the stored form of a body.
func (p *Packer) Pack(body []byte) []byte {
	const maxPooledBytes = 1 << 20
	buffer := p.buffers.Get().(*[]byte)
	*buffer = p.encoder.EncodeAll(body, (*buffer)[:0])
	if cap(*buffer) <= maxPooledBytes {
		defer p.buffers.Put(buffer)
	}
	return bytes.Clone(*buffer)
}

// Unpack returns the body that Pack was given, which has the given hash. If
// the stored form has been altered, the error is [ErrDamaged].
func (p *Packer) Unpack(packed, hash []byte) ([]byte, error) {
	body, err := p.decoder.DecodeAll(packed, nil)
	actual := HashOf(body)
	if err != nil || !bytes.Equal(actual[:], hash) {
		return nil, ErrDamaged
	}
	return body, nil
}

// UnpackedSize returns the size that a body's stored form claims for it, without
// unpacking it. That is 0 for a body of a few bytes, and may be anything for a damaged one.
func UnpackedSize(packed []byte) uint64 {
	var header zstd.Header
	_ = header.Decode(packed) // Unpack reports any damage
	return header.FrameContentSize
}
