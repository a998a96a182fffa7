// Package office holds what the readers of office files share: a ZIP archive of
// XML parts that is unpacked within limits, and the lists and links in it.
package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
)

const (
	// maxUnpacked is the most bytes that are unpacked from one file. Its pictures are never unpacked.
	maxUnpacked = 128 << 20
	// maxText is the most bytes of text and addresses.
	maxText = 32 << 20
)

// ErrEncrypted is the error for a file that is protected by a password.
var ErrEncrypted = errors.New("the file is encrypted, and does not open without a password")

// An Archive is an office file that is being read. After its first error it
// seems empty, so a reader need check Err only at the end.
type Archive struct {
	ctx      context.Context
	parts    map[string]*zip.File // by their names in lower case
	unpacked uint64
	text     int
	elements int
	err      error
}

// Open opens an office file. Reading it fails once ctx is done.
func Open(ctx context.Context, data []byte) (*Archive, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errors.New("the file is damaged or cut short")
	}
	a := &Archive{ctx: ctx, parts: map[string]*zip.File{}}
	for _, file := range archive.File {
		const encryptedFlag = 1
		if file.Flags&encryptedFlag != 0 {
			return nil, ErrEncrypted
		}
		a.parts[partKey(file.Name)] = file
	}
	return a, nil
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

// CountText counts bytes against the limit on text, and reports whether reading
// may go on. Readers call it for what a file stores once and uses many times.
func (a *Archive) CountText(size int) bool {
	if a.text += size; a.text > maxText {
		a.Fail(limit.Errorf("the file unpacks to more text than the limit of %d MiB", maxText>>20))
	}
	return a.err == nil
}

// Part returns the root element of an XML part. It is empty if there is no such part.
func (a *Archive) Part(name string) Element {
	file := a.parts[partKey(name)]
	if file == nil || a.err != nil {
		return Element{}
	}
	// The claimed size can be trusted, as archive/zip fails rather than unpack more.
	if file.UncompressedSize64 > maxUnpacked-a.unpacked {
		a.Fail(limit.Errorf("the file unpacks to more than the limit of %d MiB", maxUnpacked>>20))
		return Element{}
	}
	a.unpacked += file.UncompressedSize64
	content, err := file.Open() // it reads from memory, so there is nothing to close
	if err != nil {
		a.damaged(name)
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

func (a *Archive) damaged(part string) {
	a.Fail(fmt.Errorf("the file is damaged: its part %.80q cannot be read", part))
}
