package pdfium

import (
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// A Tag is what a tagged PDF says that a run is part of. Its numbers count from
// 1 on each page, and are 0 where they do not apply.
type Tag struct {
	Block              int // the paragraph, heading or the like
	Heading            int // the level
	Table, Row, Column int // of the outermost table
}

// tagReader walks the part of the structure tree that concerns one page.
type tagReader struct {
	*fileReader
	tags                  map[int]Tag // by the number of the marked content
	blocks, tables        int
	rows, columns, visits int
}

// tags returns nil for a page whose structure cannot be read; its layout then decides.
func (r *fileReader) tags(page requests.Page) map[int]Tag {
	tree, err := r.pdf.FPDF_StructTree_GetForPage(&requests.FPDF_StructTree_GetForPage{Page: page})
	if err != nil {
		return nil
	}
	defer func() {
		_, _ = r.pdf.FPDF_StructTree_Close(&requests.FPDF_StructTree_Close{StructTree: tree.StructTree})
	}()
	count, err := r.pdf.FPDF_StructTree_CountChildren(&requests.FPDF_StructTree_CountChildren{StructTree: tree.StructTree})
	if err != nil {
		return nil
	}
	reader := tagReader{fileReader: r, tags: map[int]Tag{}}
	for i := range count.Count {
		child, err := r.pdf.FPDF_StructTree_GetChildAtIndex(&requests.FPDF_StructTree_GetChildAtIndex{StructTree: tree.StructTree, Index: i})
		if err == nil {
			reader.walk(child.StructElement, Tag{}, 0)
		}
	}
	return reader.tags
}

func (r *tagReader) walk(element references.FPDF_STRUCTELEMENT, tag Tag, depth int) {
	const maxDepth, maxVisits = 64, 100_000
	r.visits++
	if depth > maxDepth || r.visits > maxVisits {
		return
	}
	if role, err := r.pdf.FPDF_StructElement_GetType(&requests.FPDF_StructElement_GetType{StructElement: element}); err == nil {
		tag = r.enter(tag, role.Type)
	}
	count, err := r.pdf.FPDF_StructElement_CountChildren(&requests.FPDF_StructElement_CountChildren{StructElement: element})
	if err != nil {
		return
	}
	for i := range count.Count {
		// A child is an element, or marked content, or on another page.
		if child, err := r.pdf.FPDF_StructElement_GetChildAtIndex(
			&requests.FPDF_StructElement_GetChildAtIndex{StructElement: element, Index: i}); err == nil {
			r.walk(child.StructElement, tag, depth+1)
		} else if content, err := r.pdf.FPDF_StructElement_GetChildMarkedContentID(
			&requests.FPDF_StructElement_GetChildMarkedContentID{StructElement: element, Index: i}); err == nil {
			r.tags[content.ChildMarkedContentID] = tag
		}
	}
}

// enter returns the tag of what is inside an element.
func (r *tagReader) enter(tag Tag, role string) Tag {
	switch role {
	case "Table":
		if tag.Table == 0 {
			r.tables, r.rows = r.tables+1, 0
			tag.Table = r.tables
		}
	case "TR":
		if tag.Table != 0 && tag.Row == 0 {
			r.rows, r.columns = r.rows+1, 0
			tag.Row = r.rows
		}
	case "TH", "TD":
		if tag.Row != 0 && tag.Column == 0 {
			r.columns++
			tag.Column = r.columns
		}
	case "H1", "H2", "H3", "H4", "H5", "H6":
		r.blocks++
		tag.Block, tag.Heading = r.blocks, int(role[1]-'0')
	case "P", "LI", "Caption", "BlockQuote", "TOCI":
		r.blocks++
		tag.Block = r.blocks
	}
	return tag
}
