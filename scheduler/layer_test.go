package scheduler

import (
	"fmt"
	"testing"
)

func TestLayerNames(t *testing.T) {
	if got := fmt.Sprintf("%v", []Layer{Realtime, Daily, Base, 3}); got != "[realtime daily base Layer(3)]" {
		t.Errorf("got %s", got)
	}
}
