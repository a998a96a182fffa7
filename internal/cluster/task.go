package cluster

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

const (
	// maxPartBytes bounds what the broker buffers for a task, as each part waits for its answer.
	maxPartBytes = 128 << 10
	partOverhead = 64 // the fields beside the data

	longestAnswerWait = time.Minute
)

// handle sees one delivery through. A verdict that does not reach the broker
// only leads to a redelivery, which the coordinator turns down.
func (s *shift) handle(ctx context.Context, msg jetstream.Msg) {
	o, err := decode(msg.Data(), orderFields)
	if err != nil {
		s.log.Warn("dropped a task: " + err.Error())
		_ = msg.Term()
		return
	}
	defer s.hold(msg, o.id)()
	if o.solo {
		s.floor.Lock()
		defer s.floor.Unlock()
	} else {
		s.floor.RLock()
		defer s.floor.RUnlock()
	}
	if ctx.Err() == nil && s.carryOut(ctx, o) == nil {
		_ = msg.Ack()
	} else {
		_ = msg.Nak()
	}
}

// carryOut fails only if the shift ends before the coordinator has had its say.
func (s *shift) carryOut(ctx context.Context, o *order) error {
	t := ticket{o.id, rand.Uint64()}
	granted, err := s.ask(verbClaim, encode(&claim{t, s.worker.Name}, claimFields, partOverhead))
	if !granted {
		return err
	}
	var data []byte // none gives the task back
	if v := s.visit(ctx, o.task); v != nil {
		s.log.Debug(v.URL, "status", v.Status)
		data = s.pack(v)
	}
	size := max(min(s.js.Conn().MaxPayload()-partOverhead, maxPartBytes), 1)
	for offset, total := int64(0), int64(len(data)); ; offset += size {
		p := part{t, offset, total, data[offset:min(offset+size, total)]}
		more, err := s.ask(verbPart, encode(&p, partFields, len(p.data)+partOverhead))
		if !more || offset+size >= total {
			return err
		}
	}
}

func (s *shift) pack(v *visit.Visit) []byte {
	data := encode(v, visitFields, v.Size())
	if int64(len(data)) <= s.maxResult {
		return data
	}
	return s.pack(&visit.Visit{
		Outcome: visit.Gone, Status: v.Status, Elapsed: v.Elapsed,
		Reason: fmt.Sprintf("its text and links take over %d MiB, which is the most that a worker sends", s.maxResult>>20),
	})
}

// ask repeats a message until the coordinator answers, and reports whether it said to go on.
func (s *shift) ask(verb string, data []byte) (bool, error) {
	for wait := s.pace.Silence; ; {
		ctx, cancel := context.WithTimeout(s.talk, wait)
		answer, err := s.js.Conn().RequestWithContext(ctx, s.run.subject(verb), data)
		if ctx.Err() != nil {
			wait = min(2*wait, longestAnswerWait) // repeats would only clog a slow line
		}
		cancel()
		if err == nil {
			return string(answer.Data) == proceed, nil
		}
		if !sleep(s.talk, s.pace.Tick) {
			return false, s.talk.Err()
		}
	}
}
