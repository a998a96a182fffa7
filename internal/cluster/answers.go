package cluster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/storage"
)

// This file answers what workers ask of a coordinator. An answer that cannot be
// sent needs no care, as the worker asks again.

func (c *Coordinator) onReport(msg *nats.Msg) {
	var r report
	if json.Unmarshal(msg.Data, &r) != nil || r.Worker == "" {
		return
	}
	now, answer := time.Now(), welcome{Refusal: mismatch(r)}
	switch refusal := cmp.Or(answer.Refusal, r.Refusal); {
	case r.Leaving:
		c.roster.note(r.Worker, storage.WorkerGone, "it was stopped", now)
	case refusal != "":
		c.roster.note(r.Worker, storage.WorkerRefused, refusal, now)
	case r.Joining:
		answer = c.welcome
	default:
		c.roster.note(r.Worker, storage.WorkerActive, "", now)
		c.ledger.vouch(r.Holds, now)
	}
	_ = msg.Respond(toJSON(answer))
}

// mismatch says why a worker's visits would not fit this crawl, or returns "".
func mismatch(r report) string {
	const format = "the worker has %s version %d and the crawl has %d; run the same release of Tiercel on both"
	switch {
	case r.Protocol != protocol:
		return fmt.Sprintf(format, "message", r.Protocol, protocol)
	case r.Fingerprint != dedup.Version:
		return fmt.Sprintf(format, "fingerprint", r.Fingerprint, dedup.Version)
	}
	return ""
}

func (c *Coordinator) onClaim(msg *nats.Msg) {
	claim, err := decode(msg.Data, claimFields)
	respond(msg, err == nil && c.ledger.grant(claim, time.Now()))
}

func (c *Coordinator) onPart(msg *nats.Msg) {
	part, err := decode(msg.Data, partFields)
	if err != nil {
		respond(msg, false)
		return
	}
	c.ledger.take(part, func(more bool) { respond(msg, more) })
}

func respond(msg *nats.Msg, goOn bool) {
	var answer []byte
	if goOn {
		answer = []byte(proceed)
	}
	_ = msg.Respond(answer)
}
