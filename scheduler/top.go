package scheduler

import "container/heap"

// top keeps the values with the highest scores, which must be positive.
type top[T any] struct {
	size        int
	kept        lowestFirst[T]
	bestDropped float64 // the highest score that is not kept, or 0
}

func (t *top[T]) offer(value T, score float64) {
	switch {
	case len(t.kept) < t.size:
		t.kept = append(t.kept, scored[T]{value, score})
		if len(t.kept) == t.size {
			heap.Init(&t.kept)
		}
	case len(t.kept) > 0 && score > t.kept[0].score:
		t.bestDropped = t.kept[0].score
		t.kept[0] = scored[T]{value, score}
		heap.Fix(&t.kept, 0)
	default:
		t.bestDropped = max(t.bestDropped, score)
	}
}

type scored[T any] struct {
	value T
	score float64
}

type lowestFirst[T any] []scored[T]

func (h *lowestFirst[T]) Len() int           { return len(*h) }
func (h *lowestFirst[T]) Less(i, j int) bool { return (*h)[i].score < (*h)[j].score }
func (h *lowestFirst[T]) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *lowestFirst[T]) Push(x any)         { *h = append(*h, x.(scored[T])) }

func (h *lowestFirst[T]) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
