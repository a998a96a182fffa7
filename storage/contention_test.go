package storage

import (
	"log/slog"
	"strings"
	"testing"
)

func TestALongReaderIsWarnedOfAtEachDoubling(t *testing.T) {
	var log strings.Builder
	c, logger := contention{}, slog.New(slog.NewTextHandler(&log, nil))
	for _, step := range []struct{ mebibytes, warnings int }{{60, 0}, {300, 1}, {500, 1}, {700, 2}, {0, 2}, {300, 3}} {
		c.warnOfLongReader(logger, int64(step.mebibytes)<<20)
		if got := strings.Count(log.String(), "-wal file"); got != step.warnings {
			t.Fatalf("%d warnings at %d MiB, want %d", got, step.mebibytes, step.warnings)
		}
	}
}
