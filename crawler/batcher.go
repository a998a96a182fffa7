package crawler

import (
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	// A batch goes to the writer once it is this large or old, or at once when
	// nothing is in flight. Larger ones write fewer index pages for a visit.
	batchBytes  = 4 << 20
	batchLinger = 100 * time.Millisecond
	// No request starts while this much waits for the writer.
	pendingBytes = 12 << 20
)

// batcher gathers the next batch while the writer stores the last.
type batcher struct {
	writer  *storage.Writer
	done    chan written
	writing bool // until the owner has received from done

	batch storage.Batch
	turns []scheduler.Turn
	bytes int
	since time.Time // when the batch was begun; zero while it is empty
}

// written is the result of storing a batch.
type written struct {
	turns []scheduler.Turn
	woken []int64
	tally storage.Tally
	err   error
}

func (b *batcher) addVisit(v *visit.Visit, turn scheduler.Turn, now time.Time) {
	b.batch.Visits, b.turns = append(b.batch.Visits, v), append(b.turns, turn)
	b.grow(v.Size(), now)
}

func (b *batcher) addAttempt(v *visit.Visit, now time.Time) {
	b.batch.Attempts = append(b.batch.Attempts, v)
	b.grow(v.Size(), now)
}

func (b *batcher) addRobots(r storage.Robots, now time.Time) {
	b.batch.Robots = append(b.batch.Robots, r)
	b.grow(len(r.Body), now)
}

func (b *batcher) grow(bytes int, now time.Time) {
	if b.bytes += bytes; b.since.IsZero() {
		b.since = now
	}
}

func (b *batcher) full() bool { return b.bytes >= pendingBytes }

func (b *batcher) idle() bool { return !b.writing && b.since.IsZero() }

// deadline returns when the batch must go, or the zero time if it cannot.
func (b *batcher) deadline() time.Time {
	if b.writing || b.since.IsZero() {
		return time.Time{}
	}
	return b.since.Add(batchLinger)
}

func (b *batcher) flushIfReady(now time.Time, nothingInFlight bool) {
	deadline := b.deadline()
	if deadline.IsZero() || !nothingInFlight && b.bytes < batchBytes && now.Before(deadline) {
		return
	}
	batch, turns := b.batch, b.turns
	*b = batcher{writer: b.writer, done: b.done, writing: true}
	go func(writer *storage.Writer, done chan<- written) {
		tally, err := writer.Record(batch)
		done <- written{turns, writer.Woken(), tally, err}
	}(b.writer, b.done)
}

// drain stores all that is left.
func (b *batcher) drain(meter *meter) error {
	for !b.idle() {
		b.flushIfReady(time.Now(), true)
		result := <-b.done
		b.writing = false
		if result.err != nil {
			return result.err
		}
		meter.add(result.tally)
	}
	return nil
}
