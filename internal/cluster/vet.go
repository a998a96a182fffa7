package cluster

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	longestRetryAfter = 24 * time.Hour
	maxStatus         = 999
	maxSketchBytes    = 4 << 10
	// maxRemarkBytes bounds a title, an anchor or a reason, far above what the filter gives.
	maxRemarkBytes = 16 << 10
	// maxKeptBuffer keeps one huge page from pinning its buffer.
	maxKeptBuffer = 2 << 20
)

// vetter holds a worker's visits to what storage takes for granted of one made
// on this machine. It is safe for concurrent use.
type vetter struct {
	normalizer *weburl.Normalizer
	unpacker   *zstd.Decoder
	buffers    chan []byte // one for each core, which bounds the memory for unpacking
}

func newVetter(maxBody int64) (*vetter, error) {
	const window = 8 << 20 // the limit also applies to a frame's window, however short its content
	unpacker, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(uint64(max(maxBody, window))), zstd.WithDecoderConcurrency(0))
	if err != nil {
		return nil, fmt.Errorf("set up decompression: %w", err)
	}
	buffers := make(chan []byte, runtime.GOMAXPROCS(0))
	for range cap(buffers) {
		buffers <- nil
	}
	return &vetter{weburl.NewNormalizer(nil), unpacker, buffers}, nil
}

// read decodes the visit that answers a task.
func (vt *vetter) read(data []byte, task visit.Task) (*visit.Visit, error) {
	v, err := decode(data, visitFields)
	if err != nil {
		return nil, err
	}
	v.URL, v.Reason = task.URL, tidy(v.Reason, maxRemarkBytes)
	v.RetryAfter = min(max(v.RetryAfter, 0), longestRetryAfter)
	switch {
	case !coherent(v, task.Want):
		err = errors.New("its parts do not fit its outcome")
	case v.Outcome == visit.Redirected:
		err = vt.url(v.Location)
	case v.Document != nil:
		if err = vt.document(v.Document); err == nil {
			err = vt.body(v.Body)
		}
	case v.Listing != nil:
		err = vt.listing(v.Listing)
	}
	return v, err
}

func coherent(v *visit.Visit, want visit.Want) bool {
	isDocument, isListing := v.Document != nil, v.Listing != nil
	switch {
	case v.Outcome > visit.Private, v.Status < 0, v.Status > maxStatus,
		v.Outcome >= visit.Declined && v.Reason == "",
		v.RetryAfter > 0 && v.Outcome != visit.HostFailed,
		v.Robots != nil && want != visit.WantRobots,
		isDocument != (v.Body != nil):
		return false
	case v.Outcome == visit.Fetched && want != visit.WantRobots:
		return isDocument != isListing
	}
	return !isDocument && !isListing
}

func (vt *vetter) url(url string) error {
	if normal, err := vt.normalizer.Parse(url); err != nil || normal != url {
		return fmt.Errorf("%.200q is not a normalised URL", url)
	}
	return nil
}

func (vt *vetter) document(d *visit.Document) error {
	switch {
	case !utf8.ValidString(d.Text) || visit.HashOfText(d.Text) != d.TextHash:
		return errors.New("its text is damaged")
	case d.Symptom != visit.Fetched && (d.Note == "" || d.Symptom != visit.Gone && d.Symptom != visit.Failed),
		len(d.Sketch) > maxSketchBytes:
		return errors.New("its analysis is damaged")
	}
	d.Title, d.Note, d.Canonical = tidy(d.Title, maxRemarkBytes), tidy(d.Note, maxRemarkBytes), tidy(d.Canonical, maxRemarkBytes)
	for _, link := range d.Links {
		if err := vt.url(link.URL); err != nil {
			return err
		}
		for i, anchor := range link.Anchors {
			link.Anchors[i] = tidy(anchor, maxRemarkBytes)
		}
	}
	for _, feed := range d.Feeds {
		if err := vt.url(feed); err != nil {
			return err
		}
	}
	if d.CanonicalValid {
		return vt.url(d.Canonical)
	}
	return nil
}

// body checks the hash, under which the body would stand in for other pages' too.
func (vt *vetter) body(b *visit.Body) error {
	body, err := vt.unpacker.DecodeAll(b.Packed, <-vt.buffers)
	intact := err == nil && len(b.Packed) > 0 && visit.HashOf(body) == b.Hash
	if cap(body) > maxKeptBuffer {
		body = nil
	}
	vt.buffers <- body[:0]
	if !intact {
		return errors.New("its body is damaged or too large")
	}
	return nil
}

func (vt *vetter) listing(l *visit.Listing) error {
	l.Problem = tidy(l.Problem, maxRemarkBytes)
	for _, entry := range l.Entries {
		if err := vt.url(entry.URL); err != nil {
			return err
		}
	}
	return nil
}

// tidy cuts text to a limit in bytes, and drops what is not UTF-8.
func tidy(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
