// Package office holds what the readers of office files share: a ZIP archive of
// XML parts that is unpacked within limits, and the styles, lists, links and equations in it.
//
// No text is lost in silence. In a part with content, a reader takes each text or
// passes over its element on purpose, and Archive.Unread names whatever is left.
//
// Its names are not promised to other programs.
package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/numberformat"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

const (
	// maxUnpacked is the most bytes that are unpacked from one file. Its pictures are never unpacked.
	maxUnpacked = 128 << 20
	// maxText is the most bytes of text and addresses.
	maxText = 32 << 20
	// maxNesting is how deep files lie within one another.
	maxNesting = 8
)

// EmbeddedObject is for NotRead: content that only another program shows, such as an old kind of equation.
const EmbeddedObject = "an embedded object"

// ErrEncrypted is the error for a file that is protected by a password.
var ErrEncrypted = errors.New("the file is encrypted, and does not open without a password")

// An Archive is an office file that is being read. After its first error it
// seems empty, so a reader need check Err only at the end.
type Archive struct {
	*reading
	parts   map[string]*zip.File // by partKey
	nesting int
}

// reading is what a file shares with the files inside it.
type reading struct {
	ctx      context.Context
	pages    *html.Filter // nil until it is needed
	unpacked uint64
	text     int
	elements int
	unread   string
	err      error
}

// Open opens an office file. Reading it fails once ctx is done.
func Open(ctx context.Context, data []byte) (*Archive, error) {
	return open(&reading{ctx: ctx}, data)
}

func open(r *reading, data []byte) (*Archive, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errors.New("the file is damaged or cut short")
	}
	a := &Archive{reading: r, parts: map[string]*zip.File{}}
	for _, file := range archive.File {
		const encryptedFlag = 1
		if file.Flags&encryptedFlag != 0 {
			return nil, ErrEncrypted
		}
		a.parts[partKey(file.Name)] = file
	}
	return a, nil
}

// OpenInner opens a file that was found within this one, and counts against the same limits.
func (a *Archive) OpenInner(data []byte) (*Archive, error) {
	if a.nesting == maxNesting {
		return nil, limit.Errorf("files lie within one another deeper than the limit of %d", maxNesting)
	}
	inner, err := open(a.reading, data)
	if err == nil {
		inner.nesting = a.nesting + 1
	}
	return inner, err
}

func partKey(name string) string {
	return path.Join("/", strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

// Has reports whether the archive has a part.
func (a *Archive) Has(name string) bool { return a.parts[partKey(name)] != nil }

// Err returns the first error, worded as a page's reason.
func (a *Archive) Err() error { return a.err }

// Fail records an error, unless there is one already.
func (a *Archive) Fail(err error) { a.err = cmp.Or(a.err, err) }

// NotRead records content that a reader cannot read, such as "an embedded object".
func (a *Archive) NotRead(what string) { a.unread = cmp.Or(a.unread, what) }

// Unread names the first content that was not read, as a page's reason. It is "" if there is none.
func (a *Archive) Unread() string {
	if a.unread == "" {
		return ""
	}
	return "a part of the file was not read: " + a.unread
}

// CountText counts bytes against the limit on text, and reports whether reading
// may go on. Readers call it for what a file stores once and uses many times.
func (a *Archive) CountText(size int) bool {
	a.text += size
	if a.text > maxText {
		a.Fail(limit.Errorf("the file unpacks to more text than the limit of %d MiB", maxText>>20))
	}
	return a.err == nil
}

// CountList counts the memory of a list's levels or counters against the limit on text.
func (a *Archive) CountList() {
	const listBytes = 256
	a.CountText(listBytes)
}

// NumberFormat parses a format code, and counts its memory against the limit on text.
// One that is longer than any program writes is the general format.
func (a *Archive) NumberFormat(code string) numberformat.Format {
	const maxCodeBytes, bytesPerToken = 1024, 32
	if len(code) > maxCodeBytes || !a.CountText(len(code)*bytesPerToken) {
		return numberformat.Format{}
	}
	return numberformat.Parse(code)
}

// Part returns the root element of an XML part from which a reader picks what it
// needs, such as styles. It is empty if there is no such part.
func (a *Archive) Part(name string) Element {
	content := a.unpack(name)
	if content == nil {
		return Element{}
	}
	return newParser(a, name, content).root()
}

// RequiredPart is like Part, but a file without the part is damaged.
func (a *Archive) RequiredPart(name string) Element {
	if !a.Has(name) {
		a.damaged(name)
	}
	return a.Part(name)
}

// Bytes returns a part that need not be XML, or nil.
func (a *Archive) Bytes(name string) []byte {
	content := a.unpack(name)
	if content == nil {
		return nil
	}
	data, err := io.ReadAll(content)
	if err != nil {
		a.damaged(name)
		return nil
	}
	return data
}

func (a *Archive) unpack(name string) io.Reader {
	file := a.parts[partKey(name)]
	if file == nil || a.err != nil {
		return nil
	}
	// The claimed size can be trusted, as archive/zip fails rather than unpack more.
	if file.UncompressedSize64 > maxUnpacked-a.unpacked {
		a.Fail(limit.Errorf("the file unpacks to more than the limit of %d MiB", maxUnpacked>>20))
		return nil
	}
	a.unpacked += file.UncompressedSize64
	content, err := file.Open() // it reads from memory, so there is nothing to close
	if err != nil {
		a.damaged(name)
		return nil
	}
	return content
}

// ReadPage reads all of some HTML or plain text that was found within the file.
func (a *Archive) ReadPage(body []byte, contentType string) *document.Document {
	if a.pages == nil {
		var err error
		a.pages, err = html.New([]string{"body"}, nil)
		a.Fail(err)
	}
	if len(body) > maxText { // It may be mostly pictures, so the rest of the file is still read.
		a.NotRead(fmt.Sprintf("an inserted file of over %d MiB", maxText>>20))
	}
	if len(body) > maxText || a.err != nil {
		return new(document.Document)
	}
	page, err := a.pages.Read(a.ctx, body, contentType)
	if err != nil {
		a.Fail(cmp.Or(context.Cause(a.ctx), err))
		return new(document.Document)
	}
	a.CountText(len(page.Text))
	return page.Document
}

func (a *Archive) damaged(part string) {
	a.Fail(fmt.Errorf("the file is damaged: its part %.80q cannot be read", part))
}
