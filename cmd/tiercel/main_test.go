package main

import "testing"

func TestASmallContainerLeavesRoomOutsideTheHeap(t *testing.T) {
	for container, want := range map[uint64]uint64{128: 64, 256: 144, 1000: 700} {
		if got := heapLimit(container<<20) >> 20; got != want {
			t.Errorf("in %d MiB the heap may take %d, want %d", container, got, want)
		}
	}
}
