package filter

import (
	"bytes"
	"context"
	"errors"
	"path"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/docx"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/odt"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/pptx"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/xlsx"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

func readOffice(ctx context.Context, body []byte) (f file, err error) {
	archive, err := openOffice(ctx, body)
	if err == nil {
		f, err = readArchive(archive)
	}
	if errors.Is(err, office.ErrEncrypted) {
		return file{document: new(document.Document), note: err.Error()}, nil
	}
	return f, err
}

// readArchive tells the kinds of office file apart by the parts that they have.
func readArchive(archive *office.Archive) (f file, err error) {
	main := archive.MainPart()
	folder := path.Base(path.Dir(main))
	switch {
	case archive.Err() != nil:
		err = archive.Err()
	case folder == "word":
		f.document, err = docx.Read(archive)
	case folder == "ppt":
		f.document, err = pptx.Read(archive)
	case path.Base(main) == "workbook.xml":
		f.document, err = xlsx.Read(archive)
		f.isData = true
	case archive.Has("content.xml") || archive.Has("encrypted-package"):
		f.document, err = odt.Read(archive)
	default:
		err = ErrUnsupported
	}
	f.note = archive.Unread()
	return f, err
}

// openOffice knows the older container of Microsoft's files, in which the newer ones are wrapped when they are encrypted.
func openOffice(ctx context.Context, body []byte) (*office.Archive, error) {
	const signature, encryptedStream = "\xd0\xcf\x11\xe0", "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e"
	switch {
	case !bytes.HasPrefix(body, []byte(signature)):
		return office.Open(ctx, body)
	case bytes.Contains(body, []byte(encryptedStream)):
		return nil, office.ErrEncrypted
	}
	return nil, ErrUnsupported
}
