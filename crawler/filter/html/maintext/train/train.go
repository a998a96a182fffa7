package main

import (
	"math/rand/v2"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/maintext"
)

// vocabularyFolds is how many vocabularies are trained to give the trees scores
// that are no better than those of a site that the vocabulary has not seen.
const vocabularyFolds = 4

// stageOptions were chosen by cross-validation, within a budget of time for each block.
func stageOptions() []boost.Options {
	first := boost.Options{Trees: 120, LearningRate: 0.1, ColumnShare: 0.15, SampleRows: 15_000, Smoothing: 60}
	second, third := first, first
	second.Trees, second.Seed = 100, 1
	third.Trees, third.Seed = 80, 2
	return []boost.Options{first, second, third}
}

// A lesson is a page that the trees learn from.
type lesson struct {
	*page
	chooser    *maintext.Chooser
	vocabulary *maintext.Vocabulary
	// rows are the blocks that are learned from, and weights stand in for those that are not.
	rows    []int
	weights []float32
	table   *boost.Table
	scores  []int32
}

func train(pages []*page) *maintext.Model {
	model := &maintext.Model{Vocabulary: trainVocabulary(pages)}
	lessons := lessonsOf(pages)
	for stage, options := range stageOptions() {
		for _, l := range lessons {
			if stage == 0 {
				l.table, options.Columns = l.chooser.Describe(l.vocabulary)
				l.scores = l.chooser.Score(nil)
			} else {
				l.scores = l.chooser.Score(model.Stages[stage-1])
				l.table, options.Columns = l.chooser.DescribeContext()
			}
		}
		model.Stages = append(model.Stages, boost.Train(examplesOf(lessons, options.Columns), options))
	}
	return model
}

func lessonsOf(pages []*page) (lessons []*lesson) {
	// Most blocks weigh next to nothing, so a sample of those saves time and loses little.
	const minWeight = 0.5
	random, words := rand.New(rand.NewPCG(1, 0)), maintext.NewWords()
	for fold := range vocabularyFolds {
		rest, held := split(pages, vocabularyFolds, fold, "vocabulary")
		vocabulary := trainVocabulary(rest)
		for _, p := range held {
			l := &lesson{page: p, chooser: maintext.NewChooser(words), vocabulary: vocabulary}
			l.chooser.Prepare(p.layout, p.title)
			if !l.chooser.NeedsModel() {
				continue
			}
			for i, weight := range p.weights {
				if random.Float32() < weight/minWeight {
					l.rows, l.weights = append(l.rows, i), append(l.weights, max(weight, minWeight))
				}
			}
			lessons = append(lessons, l)
		}
	}
	return lessons
}

func examplesOf(lessons []*lesson, columns int) boost.Examples {
	examples := boost.Examples{Table: new(boost.Table)}
	for _, l := range lessons {
		examples.Weights = append(examples.Weights, l.weights...)
		for _, i := range l.rows {
			examples.Labels, examples.Scores = append(examples.Labels, l.wanted[i]), append(examples.Scores, l.scores[i])
		}
	}
	rows := len(examples.Labels)
	examples.Scores = append(examples.Scores, make([]int32, boost.Padded(rows)-rows)...)
	examples.Table.Reset(rows, columns)
	for feature := range columns {
		all := examples.Table.Column(feature)[:0]
		for _, l := range lessons {
			column := l.table.Column(feature)
			for _, i := range l.rows {
				all = append(all, column[i])
			}
		}
	}
	return examples
}
