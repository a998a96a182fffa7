package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

// shift is a worker's service to one run of a crawl.
type shift struct {
	worker *Worker
	log    *slog.Logger
	js     jetstream.JetStream
	run    runID
	pace   Pace
	floor  *sync.RWMutex // all of the worker's tasks share it, and a solo one has it alone

	// talk lasts while the coordinator is worth talking to: until the crawl ends,
	// or a moment after the worker is told to stop.
	talk context.Context
	end  context.CancelFunc

	absences  int // reports in a row that nobody was there to take
	visit     VisitFunc
	maxResult int64

	mu    sync.Mutex
	holds map[jetstream.Msg]uint64 // to task ids
}

func newShift(w *Worker, js jetstream.JetStream, a announcement, floor *sync.RWMutex) *shift {
	const shown = 6
	s := &shift{
		worker: w, log: w.Log.With("crawl", tidy(string(a.Run), shown)), js: js, run: a.Run, pace: a.Pace,
		floor: floor, holds: map[jetstream.Msg]uint64{},
	}
	s.talk, s.end = context.WithCancel(context.Background())
	return s
}

// serve returns once the crawl or ctx has ended.
func (s *shift) serve(ctx context.Context) {
	defer s.end()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(s.pace.parting(), s.end) })()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(s.talk, stop)

	answer, ok := s.report(report{Joining: true})
	if !ok {
		return // its next announcement brings another try
	}
	var (
		status  report
		pulling sync.WaitGroup
	)
	if release, err := s.prepare(answer); err != nil {
		status.Refusal = tidy(err.Error(), maxRefusalBytes)
		s.log.Warn("refused for a crawl: " + status.Refusal)
	} else {
		defer release()
		s.log.Info("joined a crawl")
		defer s.log.Info("left a crawl")
	}
	s.report(status)
	if status.Refusal == "" {
		pulling.Go(func() { s.pull(ctx) })
	}
	for sleep(ctx, s.pace.Tick) {
		status.Holds = s.keepHolds()
		s.report(status)
	}
	pulling.Wait()
	s.report(report{Leaving: true})
}

func (s *shift) prepare(answer welcome) (release func(), err error) {
	if answer.Refusal != "" {
		return nil, errors.New(answer.Refusal)
	}
	settings, err := config.Parse(answer.Settings)
	if err != nil {
		return nil, err
	}
	s.maxResult = maxResultBytes(settings.Fetch.MaxBody)
	s.visit, release, err = s.worker.Prepare(Settings{settings, answer.Authorities})
	return release, err
}

// report ends the shift once the broker has long said that the coordinator is
// not there. An outage of the broker says nothing about that.
func (s *shift) report(r report) (answer welcome, ok bool) {
	// Well within the silence allowed, as keepHolds waits meanwhile.
	ctx, cancel := context.WithTimeout(s.talk, s.pace.Silence/2)
	defer cancel()
	r.Protocol, r.Fingerprint, r.Worker = protocol, s.worker.Fingerprint, s.worker.Name
	msg, err := s.js.Conn().RequestWithContext(ctx, s.run.subject(verbReport), toJSON(r))
	if errors.Is(err, nats.ErrNoResponders) {
		if s.absences++; s.absences >= s.pace.silentTicks() {
			s.end()
		}
	}
	if err != nil {
		return answer, false
	}
	s.absences = 0
	ok = json.Unmarshal(msg.Data, &answer) == nil
	return answer, ok
}

// keepHolds puts off the redelivery of the tasks in hand, and returns their ids.
func (s *shift) keepHolds() (ids []uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for msg, id := range s.holds {
		_ = msg.InProgress() // the next tick tries again
		ids = append(ids, id)
	}
	return ids
}

func (s *shift) hold(msg jetstream.Msg, id uint64) (letGo func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds[msg] = id
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.holds, msg)
	}
}

// pull takes tasks until ctx ends, and waits for them. It asks only for as many
// as it can start at once, which leaves the rest to other workers.
func (s *shift) pull(ctx context.Context) {
	consumer, err := s.js.Consumer(ctx, streamName, string(s.run))
	for troubled := (reminder{time.Now().Add(s.pace.Silence)}); err != nil; {
		if !sleep(ctx, s.pace.Tick) {
			return
		}
		if troubled.ring(time.Now()) {
			s.log.Warn("waiting for the broker's queue: " + err.Error())
		}
		consumer, err = s.js.Consumer(ctx, streamName, string(s.run))
	}

	var tasks sync.WaitGroup
	defer tasks.Wait()
	busy := make(chan struct{}, s.worker.Concurrency)
	for ctx.Err() == nil {
		busy <- struct{}{} // waits for a free place
		<-busy
		// Left to expire, as cancelling would strand a task that is on its way here.
		batch, err := consumer.Fetch(cap(busy)-len(busy), jetstream.FetchMaxWait(s.pace.Tick))
		if err == nil {
			for msg := range batch.Messages() {
				busy <- struct{}{}
				tasks.Go(func() {
					s.handle(ctx, msg)
					<-busy
				})
			}
			err = batch.Error()
		}
		if err != nil {
			sleep(ctx, s.pace.Tick) // the coordinator mends the queue
		}
	}
}
