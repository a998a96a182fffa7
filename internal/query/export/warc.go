package export

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/base32"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/klauspost/compress/gzip"

	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/internal/version"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// WARC writes the responses as they were served, as WARC 1.1, and returns their number. A
// repeated body is written once, and its other pages get revisit records.
func (e Exporter) WARC(ctx context.Context, out io.Writer, pages corpus.Selection, compress bool) (count int, err error) {
	packer, err := visit.NewPacker()
	if err != nil {
		return 0, err
	}
	w := warcWriter{out: out, packer: packer}
	if compress {
		w.member = gzip.NewWriter(out)
	}
	if err := w.writeInfo(); err != nil {
		return 0, err
	}
	fields := func(r *response) []any {
		return []any{&r.url, &r.at, &r.status, &r.header, &r.body, &r.packed, &r.hash}
	}
	// In this order, only the last body has to be remembered.
	for r, err := range scan.Rows(ctx, e.DB, fields, `
		SELECT url, at, status, header, body_id, packed, body_hash FROM _served r
		WHERE `+pages.Condition()+` ORDER BY body_id, at`) {
		if err == nil {
			r.url, _ = weburl.CutRoute(r.url) // no server sees a hash route
			err = w.writeResponse(r)
		}
		if err != nil {
			return count, err
		}
		count++
	}
	return count, nil
}

// response is a stored response.
type response struct {
	url, header  string
	at, body     int64
	status       int
	packed, hash []byte
}

// original is the record that holds a body.
type original struct {
	body                  int64
	size                  int
	id, url, date, digest string
}

type warcField struct{ name, value string }

type warcWriter struct {
	out    io.Writer
	member *gzip.Writer // nil for no compression
	packer *visit.Packer
	infoID string
	last   original
}

func (w *warcWriter) writeInfo() error {
	w.infoID = newRecordID()
	block := "software: tiercel/" + version.String() + "\r\nformat: WARC File Format 1.1\r\n"
	return w.writeRecord([]byte(block), []warcField{
		{"WARC-Type", "warcinfo"},
		{"WARC-Record-ID", w.infoID},
		{"WARC-Date", warcDate(time.Now())},
		{"Content-Type", "application/warc-fields"},
	})
}

func (w *warcWriter) writeResponse(r response) (err error) {
	id, date := newRecordID(), warcDate(time.UnixMilli(r.at))
	var (
		payload []byte
		fields  []warcField
	)
	if r.body == w.last.body {
		fields = []warcField{
			{"WARC-Type", "revisit"},
			{"WARC-Profile", "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest"},
			{"WARC-Refers-To", w.last.id},
			{"WARC-Refers-To-Target-URI", w.last.url},
			{"WARC-Refers-To-Date", w.last.date},
			{"WARC-Truncated", "length"},
		}
	} else {
		if payload, err = w.packer.Unpack(r.packed, r.hash); err != nil {
			return fmt.Errorf("%s: %w", r.url, err)
		}
		w.last = original{r.body, len(payload), id, r.url, date, warcDigest(payload)}
		fields = []warcField{{"WARC-Type", "response"}}
	}
	return w.writeRecord(append(httpHead(r, w.last.size), payload...), append(fields, []warcField{
		{"WARC-Record-ID", id},
		{"WARC-Warcinfo-ID", w.infoID},
		{"WARC-Date", date},
		{"WARC-Target-URI", r.url},
		{"WARC-Payload-Digest", w.last.digest},
		{"Content-Type", "application/http;msgtype=response"},
	}...))
}

// httpHead returns the start of a response whose body is decoded. The headers
// that describe the bytes on the wire are kept under other names.
func httpHead(r response, size int) []byte {
	head := fmt.Appendf(nil, "HTTP/1.1 %d %s\r\n", r.status, http.StatusText(r.status))
	length := fmt.Sprintf("Content-Length: %d\r\n", size)
	wasEncoded := headerValue(r.header, "Content-Encoding") != ""
	for line := range strings.Lines(r.header) {
		name, _, _ := strings.Cut(line, ":")
		switch {
		case line == length:
		case name == "Content-Length", name == "Content-Encoding", name == "Transfer-Encoding",
			wasEncoded && slices.Contains([]string{"Content-Md5", "Content-Digest", "Repr-Digest", "Digest"}, name):
			head = append(head, "X-Crawler-"+line...)
		default:
			head = append(head, line...)
		}
	}
	return append(head, length+"\r\n"...)
}

// writeRecord compresses each record apart, so that readers can seek to it.
func (w *warcWriter) writeRecord(block []byte, fields []warcField) error {
	record := bytes.NewBufferString("WARC/1.1\r\n")
	for _, field := range fields {
		record.WriteString(field.name + ": " + field.value + "\r\n")
	}
	fmt.Fprintf(record, "WARC-Block-Digest: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", warcDigest(block), len(block), block)
	if w.member == nil {
		_, err := record.WriteTo(w.out)
		return err
	}
	w.member.Reset(w.out)
	if _, err := record.WriteTo(w.member); err != nil {
		return err
	}
	return w.member.Close()
}

func newRecordID() string { return "<" + uuid.New().URN() + ">" }

func warcDate(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// warcDigest uses SHA-1 in base 32, which the indexes of web archives expect.
func warcDigest(data []byte) string {
	sum := sha1.Sum(data)
	return "sha1:" + base32.StdEncoding.EncodeToString(sum[:])
}
