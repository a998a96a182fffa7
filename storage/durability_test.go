package storage

import "testing"

// No test can cut the power, so this holds the settings by which SQLite survives that.
func TestACommitIsOnTheDiskBeforeAReaderSeesIt(t *testing.T) {
	const full = 2
	db := newTestCrawl(t, nil).db
	if level, flushesDrive := db.Int(`PRAGMA synchronous`), db.Int(`PRAGMA fullfsync`); level != full || flushesDrive != 1 {
		t.Errorf("synchronous = %d, fullfsync = %d", level, flushesDrive)
	}
}
