package scheduler

import (
	"cmp"
	"time"
)

// hostHeap orders hosts by when one of their lanes is ready. It implements heap.Interface.
type hostHeap struct {
	lane  Lane
	hosts []*host
}

func (h *hostHeap) readyBy(now time.Time) bool {
	return len(h.hosts) > 0 && !h.hosts[0].lanes[h.lane].ready.After(now)
}

func (h *hostHeap) Len() int { return len(h.hosts) }

func (h *hostHeap) Less(i, j int) bool {
	a, b := h.hosts[i], h.hosts[j]
	return cmp.Or(a.lanes[h.lane].ready.Compare(b.lanes[h.lane].ready), cmp.Compare(a.id, b.id)) < 0
}

func (h *hostHeap) Swap(i, j int) {
	h.hosts[i], h.hosts[j] = h.hosts[j], h.hosts[i]
	h.hosts[i].lanes[h.lane].index, h.hosts[j].lanes[h.lane].index = i, j
}

func (h *hostHeap) Push(item any) {
	added := item.(*host)
	added.lanes[h.lane].index = len(h.hosts)
	h.hosts = append(h.hosts, added)
}

func (h *hostHeap) Pop() any {
	last := len(h.hosts) - 1
	removed := h.hosts[last]
	h.hosts[last], h.hosts = nil, h.hosts[:last]
	removed.lanes[h.lane].index = -1
	return removed
}
