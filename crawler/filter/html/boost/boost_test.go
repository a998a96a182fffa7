package boost_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
)

func TestTreesLearnARuleAndSurviveStorage(t *testing.T) {
	const rows, columns = 1001, 4
	random := rand.New(rand.NewPCG(1, 2))
	examples := boost.Examples{Table: new(boost.Table), Scores: make([]int32, boost.Padded(rows))}
	examples.Table.Reset(rows, columns)
	for row := range rows {
		values := make([]uint8, columns)
		for i := range values {
			values[i] = uint8(random.IntN(boost.MaxValue + 1))
		}
		for feature, value := range values {
			examples.Table.Column(feature)[row] = value
		}
		label := float32(0)
		if (values[1] >= 40) != (values[3] >= 100) {
			label = 1
		}
		examples.Labels, examples.Weights = append(examples.Labels, label), append(examples.Weights, 1)
	}
	trees := boost.Train(examples, boost.Options{Trees: 10, LearningRate: 0.5, Columns: columns, ColumnShare: 1, SampleRows: rows, Smoothing: 1})
	for i := range trees {
		stored, rest := boost.ReadTree(trees[i].Append(nil))
		if stored != trees[i] || len(rest) > 0 {
			t.Fatalf("tree %d came back as %v", i, stored)
		}
	}
	scores := make([]int32, boost.Padded(rows))
	boost.AddScores(scores, trees, examples.Table)
	for row, label := range examples.Labels {
		if (scores[row] > 0) != (label == 1) {
			t.Errorf("row %d has label %v and score %d", row, label, scores[row])
		}
	}
}

func TestProbabilityIsCloseToTheLogisticFunction(t *testing.T) {
	for score := int32(-20 * boost.Unit); score <= 20*boost.Unit; score += 100 {
		want := 1 / (1 + math.Exp(-float64(score)/boost.Unit))
		if got := boost.Probability(score); math.Abs(float64(got)-want) > 0.01 {
			t.Fatalf("score %d: got %v, want %v", score, got, want)
		}
	}
}
