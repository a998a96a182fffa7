package document

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

func TestPackedMarksReadTheSame(t *testing.T) {
	const links = 50
	w := marksWriter{target: func(address string) string { return address }, budget: 1 << 20}
	for i := range int32(links) {
		w.addAddress(writtenMark{kind: linkEnd, offset: i + 1, address: i}, fmt.Sprintf("http://a.test/%d/package-summary.html#details", i))
	}
	text, packed := strings.Repeat("x", links), w.marks.Packed()
	if len(packed) > len(w.marks)/2 {
		t.Errorf("%d bytes became %d", len(w.marks), len(packed))
	}
	expect.Equal(t, "unpacked", packed.Unpacked(), w.marks)
	expect.Equal(t, "annotated", Snapshot{text, packed}.Annotated(), Snapshot{text, w.marks}.Annotated())
	expect.Equal(t, "damaged", Snapshot{text, packed[:len(packed)/2]}.Annotated(), text)
}
