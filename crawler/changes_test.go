package crawler

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestFollowGoesOnAcrossCrawls(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setPrice(10)
		w.crawl("/shop")
		ctx, stop := context.WithCancel(w.t.Context())
		changes := make(chan Change, 10)
		go func() {
			defer close(changes)
			for change, err := range Follow(ctx, w.opts.Database, 0) {
				if err != nil {
					t.Error(err)
				}
				changes <- change
			}
		}()
		diffs := []string{(<-changes).Diff}
		for _, euros := range []int{20, 30} {
			w.setPrice(euros)
			w.refresh()
			stored := time.Now()
			if diffs = append(diffs, (<-changes).Diff); time.Since(stored) > time.Second {
				t.Errorf("a change took %s", time.Since(stored))
			}
		}
		stop()
		if want := []string{"", "~ It costs [-10-]{+20+} euros.\n", "~ It costs [-20-]{+30+} euros.\n"}; !slices.Equal(diffs, want) {
			t.Errorf("got %q, want %q", diffs, want)
		}
		if change, more := <-changes; more {
			t.Errorf("got also %+v", change)
		}
	})
}

func TestFollowEndsWhenItsFileIsGone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be removed")
	}
	t.Parallel()
	w := newWorld(t)
	w.configure("fetch.delay: 0s")
	w.setPrice(10)
	w.crawl("/shop")
	var last error
	for _, last = range Follow(t.Context(), w.opts.Database, 0) {
		_ = os.Remove(w.opts.Database)
	}
	if last == nil || !strings.Contains(last.Error(), "was removed or replaced") {
		t.Errorf("got %v", last)
	}
}
