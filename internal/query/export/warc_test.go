package export

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"testing"

	"github.com/nlnwa/gowarc/v3"

	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// capture is a response as an archive would replay it.
type capture struct {
	kind   gowarc.RecordType
	header http.Header
	body   string
}

// readWARC validates every record strictly, and gives each revisit the body that it refers to.
func readWARC(t *testing.T, file []byte) map[string]capture {
	t.Helper()
	reader, err := gowarc.NewWarcFileReaderFromStream(bytes.NewReader(file), 0, gowarc.WithStrictValidation())
	expect.NoError(t, err)
	defer reader.Close()
	captures, originals := map[string]capture{}, map[string]*gowarc.WarcFields{}
	for record, err := range reader.Records() {
		expect.NoError(t, err)
		wantEqual(t, len(record.Validation), 0)
		wantEqual(t, record.WarcRecord.Version().String(), "WARC/1.1")
		kind, fields := record.WarcRecord.Type(), record.WarcRecord.WarcHeader()
		if wantEqual(t, kind == gowarc.Warcinfo, record.Offset == 0); kind == gowarc.Warcinfo {
			continue
		}
		raw, err := record.WarcRecord.Block().RawBytes()
		expect.NoError(t, err)
		block := bufio.NewReader(raw)
		response, err := http.ReadResponse(block, nil) //nolint:bodyclose // the rest of the block is read instead
		expect.NoError(t, err)
		body, err := io.ReadAll(block)
		expect.NoError(t, err)
		if kind == gowarc.Revisit {
			original := originals[fields.Get(gowarc.WarcRefersTo)]
			if original == nil || len(body) > 0 {
				t.Fatalf("a revisit with a body, or without an earlier original:\n%s", fields)
			}
			wantEqual(t, fields.Get(gowarc.WarcProfile), gowarc.ProfileIdenticalPayloadDigestV1_1)
			wantEqual(t, fields.Get(gowarc.WarcTruncated), "length")
			wantEqual(t, fields.Get(gowarc.WarcPayloadDigest), original.Get(gowarc.WarcPayloadDigest))
			wantEqual(t, fields.Get(gowarc.WarcRefersToDate), original.Get(gowarc.WarcDate))
			body = []byte(captures[fields.Get(gowarc.WarcRefersToTargetURI)].body)
		} else {
			originals[fields.Get(gowarc.WarcRecordID)] = fields
		}
		wantEqual(t, response.ContentLength, int64(len(body)))
		captures[fields.Get(gowarc.WarcTargetURI)] = capture{kind, response.Header, string(body)}
	}
	return captures
}

func (f *fixture) warc(pages corpus.Selection, compress bool) map[string]capture {
	f.t.Helper()
	var file bytes.Buffer
	count, err := f.WARC(f.t.Context(), &file, pages, compress)
	expect.NoError(f.t, err)
	captures := readWARC(f.t, file.Bytes())
	wantEqual(f.t, len(captures), count)
	return captures
}

func TestWARCHoldsARepeatedBodyOnce(t *testing.T) {
	f := crawled(t)
	for _, compress := range []bool{false, true} {
		all := f.warc(corpus.AllPages, compress)
		wantEqual(t, len(all), 4)
		for path, kind := range map[string]gowarc.RecordType{"/a": gowarc.Response, "/copy": gowarc.Revisit} {
			wantEqual(t, all[f.URL(path)].kind, kind)
			wantEqual(t, all[f.URL(path)].body, testweb.Article("a", "/copy").String())
		}
		wantEqual(t, len(f.warc(corpus.Documents, compress)), 2)
	}
}

func TestWARCHeadersDescribeTheDecodedBody(t *testing.T) {
	f, page := newFixture(t), testweb.Article("home").String()
	f.Set("/", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for name, value := range map[string]string{
			"Content-Type": "text/html", "Content-Encoding": "gzip", "Content-Digest": "sha-256=:AAAA:", "Set-Cookie": "secret=1",
		} {
			w.Header().Set(name, value)
		}
		zipped := gzip.NewWriter(w)
		_, _ = io.WriteString(zipped, page)
		_ = zipped.Close()
	}))
	f.crawl()
	got := f.warc(corpus.Documents, false)[f.URL("/")]
	wantEqual(t, got.body, page)
	for name, want := range map[string]string{
		"Content-Type": "text/html", "Content-Encoding": "", "X-Crawler-Content-Encoding": "gzip", "Content-Digest": "", "Set-Cookie": "",
	} {
		wantEqual(t, name+": "+got.header.Get(name), name+": "+want)
	}
}
