package document

// Insert adds the blocks of another document, within the list item, quotation or cell that is open.
func (b *Builder) Insert(d *Document) {
	if len(d.blocks) == 0 {
		return
	}
	if b.holdsOnlyText() {
		b.BlockBreak()
		b.Text(d.text)
		return
	}
	b.endBlock()
	if d.text != "" {
		b.separateBlock()
		b.lastCell = b.scope.cell
	}
	textStart, attributeStart, runStart := len(b.text), len(b.attributes), len(b.runs)
	b.text, b.attributes = append(b.text, d.text...), append(b.attributes, d.attributes...)
	for _, r := range d.runs {
		r.text = r.text.movedBy(textStart)
		r.link, r.image, r.alt = r.link.movedAttribute(attributeStart), r.image.movedAttribute(attributeStart), r.alt.movedAttribute(attributeStart)
		b.runs = append(b.runs, r)
	}
	containers := b.insertContainers(d.containers)
	for _, next := range d.blocks {
		next.runs, next.attribute = next.runs.movedBy(runStart), next.attribute.movedAttribute(attributeStart)
		next.container = containers[next.container]
		b.blocks = append(b.blocks, next)
		b.checkFitsInCell(&next)
	}
}

// insertContainers adds another document's containers, and returns the new index of each.
func (b *Builder) insertContainers(containers []container) []int32 {
	indexes := []int32{none: b.scope.container}
	firstList := int32(len(b.lists))
	for i := none + 1; i < len(containers); i++ {
		c := containers[i]
		c.parent, c.list = indexes[c.parent], c.list+firstList
		for int(c.list) > len(b.lists) { // so that later lists get other numbers
			b.lists = append(b.lists, listState{})
		}
		if c.kind == tableContainer && b.scope.cell != none {
			b.containers[b.containers[b.scope.cell].parent].isLayout = true
		}
		indexes = append(indexes, b.addContainer(c))
	}
	return indexes
}

func (s span) movedBy(distance int) span {
	return span{s.start + int32(distance), s.end + int32(distance)}
}

// movedAttribute leaves a missing attribute zero, as formats are compared whole.
func (s span) movedAttribute(distance int) span {
	if s.isEmpty() {
		return span{}
	}
	return s.movedBy(distance)
}
