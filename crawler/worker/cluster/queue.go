package cluster

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// All crawls share a stream, in which each run has a consumer.
const (
	streamName   = "TIERCEL_TASKS"
	taskSubjects = "tiercel.task."

	maxStreamBytes = 64 << 20
	maxWorkers     = 10_000
	// leftoverTTL is how long the broker keeps what a killed coordinator left.
	// A live one replaces whatever expires.
	leftoverTTL = 10 * time.Minute
)

// queue is a run's share of the work queue. Only put is safe for concurrent use.
type queue struct {
	js      jetstream.JetStream
	codec   codec
	run     runID
	ackWait time.Duration
	stream  jetstream.Stream
}

// open creates whatever the broker lacks.
func (q *queue) open(ctx context.Context) error {
	stream, err := q.js.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		// In memory: SQLite is the truth, and tasks hold cookies, which no disk should keep.
		stream, err = q.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{taskSubjects + ">"},
			Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage,
			MaxBytes: maxStreamBytes, Discard: jetstream.DiscardNew, MaxAge: leftoverTTL,
		})
	}
	if errors.Is(err, nats.ErrNoResponders) {
		return jetstream.ErrJetStreamNotEnabled
	}
	if err != nil {
		return err
	}
	q.stream = stream
	_, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: string(q.run), FilterSubject: q.run.taskSubject("*"),
		AckPolicy: jetstream.AckExplicitPolicy, AckWait: q.ackWait,
		MaxAckPending: -1, MaxWaiting: maxWorkers, InactiveThreshold: leftoverTTL,
	})
	return err
}

// put does not wait for the broker to confirm. A task that never arrived is
// noticed in the same way as one that was lost later: held does not list it.
func (q *queue) put(t *queuedTask) error {
	return q.js.Conn().Publish(q.run.taskSubject(strconv.FormatUint(t.ID, 10)), q.codec.encode(t))
}

// held returns the ids of the tasks that the broker has, and first creates the queue again if it is gone.
func (q *queue) held(ctx context.Context) (map[uint64]bool, error) {
	_, err := q.stream.Consumer(ctx, string(q.run))
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound) {
		err = q.open(ctx)
	}
	if err != nil {
		return nil, err
	}
	info, err := q.stream.Info(ctx, jetstream.WithSubjectFilter(q.run.taskSubject("*")))
	if err != nil {
		return nil, err
	}
	ids, prefix := make(map[uint64]bool, len(info.State.Subjects)), q.run.taskSubject("")
	for subject := range info.State.Subjects {
		if id, err := strconv.ParseUint(strings.TrimPrefix(subject, prefix), 10, 64); err == nil {
			ids[id] = true
		}
	}
	return ids, nil
}

func (q *queue) remove(ctx context.Context) error {
	return errors.Join(
		q.stream.DeleteConsumer(ctx, string(q.run)),
		q.stream.Purge(ctx, jetstream.WithPurgeSubject(q.run.taskSubject("*"))))
}
