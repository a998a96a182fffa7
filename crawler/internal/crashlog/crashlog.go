// Package crashlog keeps a page that kills the process, say by exhausting its
// memory, from doing so on every run.
//
// Before slow work on a page goes on, a crash is counted against the page in a
// small file, and the count is taken back when the work returns. So only a crash
// leaves a count behind. A page that has one is worked on alone, which clears the
// pages that merely ran beside it, and at MaxCrashes it is given up for a while.
package crashlog

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/semaphore"
)

const (
	// MaxCrashes is high enough that a crawl which is killed from outside, again
	// and again, does not give up a harmless page.
	MaxCrashes = 4
	// RetryAfter is the time after which a page that was given up gets one more try.
	RetryAfter = 30 * 24 * time.Hour

	// slowWork is how long work runs before it is logged. Using up memory or stack
	// takes longer, and most pages take less and so cost no write.
	slowWork = 20 * time.Millisecond

	alone = math.MaxInt64 // all of Log.running
)

// Log counts crashes by URL. It is safe for concurrent use.
type Log struct {
	path    string
	running *semaphore.Weighted

	mu      sync.Mutex
	crashes map[uint64]record // of earlier runs, by the hash of the URL
	active  map[uint64]bool   // slow work is under way
}

type record struct {
	count int64
	last  time.Time
}

// Open reads the file at path, if there is one. The caller must close the Log.
func Open(path string) (*Log, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &Log{path: path, running: semaphore.NewWeighted(alone), crashes: decode(data), active: map[uint64]bool{}}, nil
}

// Close keeps only the pages that are given up, and removes the file if there are none.
func (l *Log) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.crashes, func(_ uint64, r record) bool { return r.count < MaxCrashes })
	if len(l.crashes) > 0 {
		l.save()
	} else {
		_ = os.Remove(l.path) // there may be none
	}
}

// Suspect reports whether an earlier run crashed during work on a URL.
func (l *Log) Suspect(url string) bool { return l.recordOf(url).count > 0 }

// GivenUp reports whether a URL is to be left alone.
func (l *Log) GivenUp(url string) bool {
	r := l.recordOf(url)
	return r.count >= MaxCrashes && time.Since(r.last) < RetryAfter
}

func (l *Log) recordOf(url string) record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.crashes[xxh3.HashString(url)]
}

// Clear forgets the crashes of a URL whose page has been read and stored.
func (l *Log) Clear(url string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := xxh3.HashString(url)
	if l.crashes[key].count > 0 {
		delete(l.crashes, key)
		l.save()
	}
}

// Run does some work on one or more URLs, alone if any is a suspect. It returns
// the error of the work, or ctx's if that ends before the work can begin.
// A nil Log just does the work.
func (l *Log) Run(ctx context.Context, urls []string, work func() error) error {
	if l == nil {
		return work()
	}
	weight := int64(1)
	for _, url := range urls {
		if l.Suspect(url) {
			weight = alone
		}
	}
	if err := l.running.Acquire(ctx, weight); err != nil {
		return err
	}
	defer l.running.Release(weight)

	logged := make(chan struct{})
	timer := time.AfterFunc(slowWork, func() {
		l.setActive(urls, true)
		close(logged)
	})
	returned := false
	defer func() {
		wasSlow := !timer.Stop()
		if wasSlow {
			<-logged
		}
		if wasSlow || !returned { // a panic leaves the count, however soon it comes
			l.setActive(urls, !returned)
		}
	}()
	err := work()
	returned = true
	return err
}

func (l *Log) setActive(urls []string, active bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, url := range urls {
		key := xxh3.HashString(url)
		if active {
			l.active[key] = true
		} else {
			delete(l.active, key)
		}
	}
	l.save()
}

// save writes the counts as they will stand if the process dies now. It needs no
// sync, as the system outlives the process, and a failure only loses a count.
func (l *Log) save() {
	crashes, now := maps.Clone(l.crashes), time.Now()
	for key := range l.active {
		crashes[key] = record{crashes[key].count + 1, now}
	}
	// The file is overwritten in place, since truncating it makes some file systems wait for the disk.
	if file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE, 0o644); err == nil {
		_, _ = file.Write(encode(crashes))
		_ = file.Close()
	}
}

// The file holds 64-bit numbers: how many records follow, and for each its key,
// count and Unix time. What comes after those is left over from earlier writes.
const numberSize, recordSize = 8, 3 * 8

func encode(crashes map[uint64]record) []byte {
	data := binary.LittleEndian.AppendUint64(nil, uint64(len(crashes)))
	for key, r := range crashes {
		for _, n := range [...]uint64{key, uint64(r.count), uint64(r.last.Unix())} {
			data = binary.LittleEndian.AppendUint64(data, n)
		}
	}
	return data
}

func decode(data []byte) map[uint64]record {
	crashes := map[uint64]record{}
	if len(data) < numberSize {
		return crashes
	}
	next := func() (n uint64) {
		n, data = binary.LittleEndian.Uint64(data), data[numberSize:]
		return n
	}
	for left := next(); left > 0 && len(data) >= recordSize; left-- {
		key, count, last := next(), next(), next()
		crashes[key] = record{int64(count), time.Unix(int64(last), 0)}
	}
	return crashes
}
