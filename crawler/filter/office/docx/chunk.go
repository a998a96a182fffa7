package docx

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/http"
	"net/mail"
	"net/textproto"
	"path"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

// chunk reads a file that a program has inserted whole, for Word to convert when it opens the document.
func (r *reader) chunk(reference office.Element) {
	part := r.relations.Part(reference.RelationID())
	data := r.archive.Bytes(part)
	start := bytes.TrimLeft(data, "\ufeff \t\r\n")
	ending := strings.ToLower(path.Ext(part))
	archived, archivedType, isWebArchive := pageOfWebArchive(start)
	switch {
	case !r.archive.Has(part):
		r.archive.NotRead("an inserted file that is missing")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		r.wordChunk(data)
	case bytes.HasPrefix(start, []byte(`{\rtf`)):
		r.archive.NotRead("an inserted RTF file")
	case isWebArchive:
		r.Insert(r.archive.ReadPage(archived, archivedType))
	case ending == ".txt":
		r.Insert(r.archive.ReadPage(data, "text/plain"))
	case strings.Contains(ending, "htm"), bytes.Contains(bytes.ToLower(data), []byte("<html")): // Some programs call every chunk .dat.
		r.Insert(r.archive.ReadPage(data, "text/html"))
	case strings.HasPrefix(http.DetectContentType(data), "text/plain"):
		r.Insert(r.archive.ReadPage(data, "text/plain"))
	default:
		r.archive.NotRead("an inserted file of an unknown type")
	}
}

func (r *reader) wordChunk(data []byte) {
	inner, err := r.archive.OpenInner(data)
	if err != nil || !inner.Has(inner.MainPart()) {
		r.archive.NotRead("an inserted file that does not open")
		return
	}
	write(r.Builder, inner)
}

// pageOfWebArchive returns the HTML of an MHT file, which is the first part of a MIME message.
func pageOfWebArchive(data []byte) (page []byte, contentType string, found bool) {
	message, err := mail.ReadMessage(bytes.NewReader(data))
	if err != nil || message.Header.Get("Content-Type") == "" {
		return nil, "", false
	}
	header, body := textproto.MIMEHeader(message.Header), message.Body
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if parameters["boundary"] != "" {
		first, err := multipart.NewReader(body, parameters["boundary"]).NextRawPart()
		if err != nil {
			return nil, "", false
		}
		header, body = first.Header, first
	}
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable": // The decoder needs each line in its buffer, and some programs write only one.
		body = quotedprintable.NewReader(bufio.NewReaderSize(body, max(len(data), 4096)))
	}
	page, err = io.ReadAll(body)
	return page, header.Get("Content-Type"), err == nil
}
