package maintext

import (
	_ "embed"
	"encoding/binary"
	"slices"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
)

//go:embed model.bin
var trained []byte

// A Model scores blocks. Its first stage of trees sees each block's features,
// and each later one also the scores so far of the blocks around it.
type Model struct {
	Vocabulary *Vocabulary
	Stages     [][]boost.Tree
}

// TrainedModel returns the model that is built in, which the command in ./train made.
func TrainedModel() *Model {
	model := &Model{Vocabulary: (*Vocabulary)(trained)}
	for rest := trained[VocabularySize:]; len(rest) > 0; {
		trees := make([]boost.Tree, binary.LittleEndian.Uint16(rest))
		rest = rest[2:]
		for i := range trees {
			trees[i], rest = boost.ReadTree(rest)
		}
		model.Stages = append(model.Stages, trees)
	}
	return model
}

// Bytes returns the model in the form in which it is built in: the vocabulary,
// and for each stage the number of its trees and then those.
func (m *Model) Bytes() []byte {
	out := slices.Clone(m.Vocabulary[:])
	for _, trees := range m.Stages {
		out = binary.LittleEndian.AppendUint16(out, uint16(len(trees)))
		for i := range trees {
			out = trees[i].Append(out)
		}
	}
	return out
}
