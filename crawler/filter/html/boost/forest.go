// Package boost trains and runs gradient-boosted decision trees that tell two classes apart.
//
// The trees are oblivious: all nodes of one level ask the same question. That
// resists overfitting, and lets one 64-bit operation answer for eight rows.
package boost

import (
	"encoding/binary"
	"slices"
)

const (
	// Depth is how many questions each tree asks.
	Depth = 6
	// MaxValue is the largest value of a feature. The eighth bit is left free for comparing.
	MaxValue = 127
	// Unit is the score that stands for log odds of 1.
	Unit = 1024

	leaves = 1 << Depth
	lanes  = 8
)

// A Tree asks of a row, for each level, whether a feature is at least a threshold.
// The answers are the bits of the index of its leaf, the first answer lowest.
type Tree struct {
	Features, Thresholds [Depth]uint8
	Leaves               [leaves]int16
}

// Append appends the tree to dst in the form that ReadTree reads.
func (t *Tree) Append(dst []byte) []byte {
	dst = append(append(dst, t.Features[:]...), t.Thresholds[:]...)
	for _, leaf := range t.Leaves {
		dst = binary.LittleEndian.AppendUint16(dst, uint16(leaf))
	}
	return dst
}

// ReadTree reads a tree from the start of what Append wrote, and returns the rest.
func ReadTree(data []byte) (t Tree, rest []byte) {
	t.Features, t.Thresholds, rest = [Depth]uint8(data), [Depth]uint8(data[Depth:]), data[2*Depth:]
	for i := range t.Leaves {
		t.Leaves[i], rest = int16(binary.LittleEndian.Uint16(rest)), rest[2:]
	}
	return t, rest
}

// A Table holds the features of some rows, column by column.
type Table struct {
	values       []uint8
	rows, stride int
}

// Reset sizes the table. Its values are left as they are, for the caller to set.
func (t *Table) Reset(rows, columns int) {
	t.rows, t.stride = rows, Padded(rows)
	t.values = slices.Grow(t.values[:0], t.stride*columns)[:t.stride*columns]
}

// Padded returns how many scores the given number of rows need room for.
func Padded(rows int) int { return (rows + lanes - 1) / lanes * lanes }

// Column returns one feature of all rows, to read or to fill with values of up to MaxValue.
func (t *Table) Column(feature int) []uint8 { return t.values[feature*t.stride:][:t.rows] }

// A Row sets the features of one of a table's rows, one after another.
type Row struct {
	values     []uint8
	at, stride int
}

// Row returns a row whose next feature is first.
func (t *Table) Row(row, first int) Row { return Row{t.values, first*t.stride + row, t.stride} }

// Add sets the next feature.
func (r *Row) Add(value uint8) {
	r.values[r.at] = value
	r.at += r.stride
}

// Next returns the number of the next feature.
func (r *Row) Next() int { return r.at / r.stride }

// AddScores adds the trees' scores to those of a table's rows, of which there must be Padded many.
func AddScores(scores []int32, trees []Tree, table *Table) {
	for i := range trees {
		trees[i].addScores(scores[:table.stride], table)
	}
}

// addScores compares eight rows at once, as the bytes of one number. Row by row, choosing the main text takes twice as long.
func (t *Tree) addScores(scores []int32, table *Table) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var starts [Depth]int
	var gaps [Depth]uint64 // Adding one sets the high bit of each value that reaches the threshold.
	for level := range Depth {
		starts[level], gaps[level] = int(t.Features[level])*table.stride, uint64(128-t.Thresholds[level])*ones
	}
	values := table.values
	for row := 0; row < len(scores); row += lanes {
		answers := func(level int) uint64 {
			at := starts[level] + row
			return (binary.LittleEndian.Uint64(values[at:at+lanes]) + gaps[level]) & highs
		}
		leaf := answers(0)>>7 | answers(1)>>6 | answers(2)>>5 | answers(3)>>4 | answers(4)>>3 | answers(5)>>2
		s := (*[lanes]int32)(scores[row:])
		s[0] += int32(t.Leaves[leaf%leaves])
		s[1] += int32(t.Leaves[leaf>>8%leaves])
		s[2] += int32(t.Leaves[leaf>>16%leaves])
		s[3] += int32(t.Leaves[leaf>>24%leaves])
		s[4] += int32(t.Leaves[leaf>>32%leaves])
		s[5] += int32(t.Leaves[leaf>>40%leaves])
		s[6] += int32(t.Leaves[leaf>>48%leaves])
		s[7] += int32(t.Leaves[leaf>>56%leaves])
	}
}

// Probability returns about the probability that a score stands for. It is exact
// arithmetic, unlike math.Exp, so that all machines agree on it.
func Probability(score int32) float32 {
	// The odds e^x are close to (1 + x/32)^32.
	x := int64(min(max(score, -score), 12*Unit))
	const shift = 15 // 32 * Unit is 1 << shift
	odds := 1<<shift + x
	for range 5 {
		odds = odds * odds >> shift
	}
	p := float32(1<<shift) / float32(1<<shift+odds)
	if score > 0 {
		return 1 - p
	}
	return p
}
