package frontier

import (
	"strconv"
	"testing"
)

func TestACacheIsCompleteOnlyUntilItForgetsAURL(t *testing.T) {
	cache := urlCache{complete: true}
	for i := range 2 * urlsPerGeneration {
		cache.put(strconv.Itoa(i), summary{id: int64(i)})
	}
	if !cache.complete {
		t.Fatal("a cache that has room for all its URLs is not complete")
	}
	cache.put("one more", summary{})
	if _, found := cache.get("0"); found || cache.complete {
		t.Errorf("after one more URL: the oldest is found = %v, complete = %v", found, cache.complete)
	}
}
