package delta

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func expand(base []byte, d Delta) (text []byte) {
	source := slices.Concat(base, d.Added)
	for _, piece := range d.Pieces {
		text = append(text, source[piece[0]:piece[0]+piece[1]]...)
	}
	return text
}

func TestADeltaBuildsItsTarget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	parts := []string{"a", "é", "\x00", "the same long words again, ", "aaaaaaaaaaaaaaaaaaaa", "\n"}
	text := func() (text []byte) {
		for range random.IntN(30) {
			text = append(text, parts[random.IntN(len(parts))]...)
		}
		return text
	}
	for range 2000 {
		base, target := text(), text()
		if got := expand(base, New(base, target)); !bytes.Equal(got, target) {
			t.Fatalf("from %q: got %q, want %q", base, got, target)
		}
	}
}

func TestEditsAndMovesTakeLittleRoom(t *testing.T) {
	first, second := testweb.Prose(1, 2000), testweb.Prose(2, 2000)
	d := New([]byte(first+" costs 10 euros "+second), []byte("New! "+second+first+" costs 12 euros "))
	if len(d.Added) > 20 || len(d.Pieces) > 5 {
		t.Errorf("got %d pieces and the added text %q", len(d.Pieces), d.Added)
	}
}

func TestPiecesAreBounded(t *testing.T) {
	base := []byte(testweb.Prose(1, 20))
	if d := New(base, bytes.Repeat(append(base, '!'), 10_000)); len(d.Pieces) > 2*maxBlocks+1 {
		t.Errorf("got %d pieces", len(d.Pieces))
	}
}
