package pagetable

import (
	"strconv"
	"testing"
)

func TestAURLThatTheCacheHasForgottenIsNotNew(t *testing.T) {
	cache := newURLCache(true)
	if !cache.isNew("0") {
		t.Fatal("an empty crawl may have a URL")
	}
	for i := range 2*urlsPerGeneration + 1 {
		cache.put(strconv.Itoa(i), Summary{ID: int64(i)})
	}
	if _, found := cache.get("0"); found || cache.isNew("0") {
		t.Errorf("the oldest URL: found = %v, new = %v", found, cache.isNew("0"))
	}
}

func TestNoURLIsSureToBeNewInAResumedCrawl(t *testing.T) {
	if cache := newURLCache(false); cache.isNew("0") {
		t.Error("a URL is new, though the file may have it")
	}
}
