package boost

import (
	"math"
	"math/rand/v2"
)

// Options say how trees are grown.
type Options struct {
	Trees        int
	LearningRate float64
	// Columns is how many of the table's features may be used, and ColumnShare
	// the share of them that one level of a tree chooses from.
	Columns     int
	ColumnShare float64
	// SampleRows is about how many rows one tree is grown on.
	SampleRows int
	// Smoothing is the weight that pulls each leaf towards zero.
	Smoothing float64
	Seed      uint64
}

// Examples are the rows to learn from.
type Examples struct {
	Table   *Table
	Labels  []float32 // from 0 to 1
	Weights []float32
	// Scores are those of the trees so far, and are updated by Train. There are Padded many.
	Scores []int32
}

// A gradient is the first and second derivative of the logistic loss.
type gradient struct{ first, second float32 }

func (g *gradient) add(other gradient) {
	g.first, g.second = g.first+other.first, g.second+other.second
}

type trainer struct {
	Options
	Examples
	random *rand.Rand

	all []gradient
	// These describe the sample that the current tree is grown on.
	rows      []int32
	gradients []gradient
	leafOf    []uint8
}

// Train grows trees that correct the examples' scores.
func Train(examples Examples, options Options) []Tree {
	t := trainer{
		Options: options, Examples: examples,
		random: rand.New(rand.NewPCG(options.Seed, 0)), all: make([]gradient, len(examples.Labels)),
	}
	trees := make([]Tree, options.Trees)
	for i := range trees {
		t.sample()
		trees[i] = t.grow()
		AddScores(t.Scores, trees[i:i+1], t.Table)
	}
	return trees
}

// sample draws rows with a chance that grows with their error, and weighs them to make up for it.
func (t *trainer) sample() {
	importance := func(g gradient) float32 { return max(g.first, -g.first) + g.second }
	var total float32
	for i, label := range t.Labels {
		p := Probability(t.Scores[i])
		t.all[i] = gradient{t.Weights[i] * (label - p), t.Weights[i] * p * (1 - p)}
		total += importance(t.all[i])
	}
	t.rows, t.gradients, t.leafOf = t.rows[:0], t.gradients[:0], t.leafOf[:0]
	for i, g := range t.all {
		chance := min(importance(g)*float32(t.SampleRows)/total, 1)
		if t.random.Float32() < chance {
			t.rows, t.leafOf = append(t.rows, int32(i)), append(t.leafOf, 0)
			t.gradients = append(t.gradients, gradient{g.first / chance, g.second / chance})
		}
	}
}

func (t *trainer) grow() (tree Tree) {
	for level := range Depth {
		var best float32
		for _, feature := range t.random.Perm(t.Columns)[:max(int(float64(t.Columns)*t.ColumnShare), 1)] {
			threshold, gain := t.bestSplit(feature, 1<<level)
			if gain > best {
				best, tree.Features[level], tree.Thresholds[level] = gain, uint8(feature), threshold
			}
		}
		column := t.Table.Column(int(tree.Features[level]))
		for i, row := range t.rows {
			if column[row] >= tree.Thresholds[level] {
				t.leafOf[i] |= 1 << level
			}
		}
	}
	var sums [leaves]gradient
	for i, g := range t.gradients {
		sums[t.leafOf[i]].add(g)
	}
	for leaf, g := range sums {
		step := float64(g.first) / (float64(g.second) + t.Smoothing)
		tree.Leaves[leaf] = int16(math.Round(min(max(step, -4), 4) * t.LearningRate * Unit))
	}
	return tree
}

// bestSplit returns the threshold of a feature that lowers the loss most, given the leaves so far.
func (t *trainer) bestSplit(feature, leafCount int) (threshold uint8, gain float32) {
	var histogram [leaves / 2][MaxValue + 1]gradient
	var largest uint8
	column := t.Table.Column(feature)
	for i, row := range t.rows {
		value := column[row] & MaxValue
		histogram[t.leafOf[i]%(leaves/2)][value].add(t.gradients[i])
		largest = max(largest, value)
	}
	var gains [MaxValue + 1]float32
	smoothing := float32(t.Smoothing)
	for leaf := range leafCount {
		var total, below gradient
		bins := histogram[leaf][:int(largest)+1]
		for _, g := range bins {
			total.add(g)
		}
		for value, g := range bins {
			above := total.first - below.first
			gains[value] += below.first*below.first/(below.second+smoothing) + above*above/(total.second-below.second+smoothing)
			below.add(g)
		}
	}
	for value, g := range gains {
		if g > gain {
			threshold, gain = uint8(value), g
		}
	}
	return threshold, gain
}
