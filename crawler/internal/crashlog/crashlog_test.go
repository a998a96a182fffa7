package crashlog

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func open(t *testing.T, path string) *Log {
	t.Helper()
	log, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return log
}

// crashDuring works on a killer and a quicker bystander at once, and returns the
// log that a process would find after a kill in the middle of the killer's work.
func crashDuring(t *testing.T, log *Log, killer, bystander string) (next *Log) {
	t.Helper()
	var work sync.WaitGroup
	work.Go(func() {
		_ = log.Run(t.Context(), []string{bystander}, func() error {
			time.Sleep(time.Minute)
			return nil
		})
	})
	synctest.Wait()
	_ = log.Run(t.Context(), []string{killer}, func() error {
		time.Sleep(time.Second)
		next = open(t, log.path)
		return nil
	})
	work.Wait()
	return next
}

func TestOnlyTheKillerIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := open(t, filepath.Join(t.TempDir(), "crashes"))
		for crash := range MaxCrashes {
			if log.GivenUp("killer") {
				t.Fatalf("it was given up after %d crashes", crash)
			}
			log = crashDuring(t, log, "killer", "bystander")
		}
		if !log.GivenUp("killer") || log.recordOf("bystander").count != 1 {
			t.Fatalf("the counts are %v", log.crashes)
		}
		log.Close()
		if log = open(t, log.path); !log.GivenUp("killer") || log.Suspect("bystander") {
			t.Fatalf("after a clean stop the counts are %v", log.crashes)
		}

		time.Sleep(RetryAfter)
		if log.GivenUp("killer") {
			t.Error("it gets no further try")
		}
		if log = crashDuring(t, log, "killer", "bystander"); !log.GivenUp("killer") {
			t.Error("it gets more than one further try")
		}
		log.Clear("killer")
		log.Close()
		if _, err := os.Stat(log.path); err == nil {
			t.Error("an empty log leaves its file")
		}
	})
}

func TestAPanicCountsAtOnce(t *testing.T) {
	log := open(t, filepath.Join(t.TempDir(), "crashes"))
	defer func() {
		if recover() == nil || !open(t, log.path).Suspect("page") {
			t.Error("the panic was swallowed, or not counted")
		}
	}()
	_ = log.Run(t.Context(), []string{"page"}, func() error { panic("a bug") })
}

func TestACutFileGivesItsWholeRecords(t *testing.T) {
	data := encode(map[uint64]record{1: {count: 1}, 2: {count: 2}})
	for size := range data {
		if got, want := len(decode(data[:size])), max(size-numberSize, 0)/recordSize; got != want {
			t.Errorf("%d bytes give %d records, want %d", size, got, want)
		}
	}
}
