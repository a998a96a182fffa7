package cluster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage"
)

// This file handles the requests that workers send to a coordinator. A reply that
// cannot be sent is ignored, because the worker asks again.

func (c *Coordinator) onHeartbeat(msg *nats.Msg) {
	var beat heartbeat
	if json.Unmarshal(msg.Data, &beat) != nil || beat.Worker == "" {
		return
	}
	now, answer := time.Now(), heartbeatReply{Refusal: c.mismatch(beat)}
	refusal := cmp.Or(answer.Refusal, beat.Refusal)
	switch {
	case beat.Leaving:
		c.workers.note(beat.Worker, storage.WorkerGone, "it was stopped", now)
	case refusal != "":
		c.workers.note(beat.Worker, storage.WorkerRefused, refusal, now)
	case beat.Joining:
		answer = c.joinReply
	default:
		c.workers.note(beat.Worker, storage.WorkerActive, noBrowserReason(beat.NoBrowser), now)
		c.tasks.confirm(beat.Holds, now)
	}
	_ = msg.Respond(toJSON(answer))
}

func noBrowserReason(cause string) string {
	if cause == "" {
		return ""
	}
	return "it has no browser, and takes no pages that need one: " + cause
}

// mismatch says why a worker's visits would not fit this crawl, or returns "".
func (c *Coordinator) mismatch(beat heartbeat) string {
	const format = "the worker has %s version %d and the crawl has %d; run the same release of Tiercel on both"
	switch {
	case beat.Protocol != protocol:
		return fmt.Sprintf(format, "message", beat.Protocol, protocol)
	case beat.Analysis != visit.AnalysisVersion:
		return fmt.Sprintf(format, "analysis", beat.Analysis, visit.AnalysisVersion)
	case beat.Schema != c.schema:
		return "the worker's messages have other fields than the crawl's; run the same release of Tiercel on both"
	}
	return ""
}

func (c *Coordinator) onClaim(msg *nats.Msg) {
	var request claim
	err := c.codec.decode(msg.Data, &request)
	respond(msg, err == nil && c.tasks.grant(&request, time.Now()))
}

func (c *Coordinator) onPart(msg *nats.Msg) {
	var p part
	if err := c.codec.decode(msg.Data, &p); err != nil {
		respond(msg, false)
		return
	}
	c.tasks.addPart(&p, func(more bool) { respond(msg, more) })
}

func respond(msg *nats.Msg, goOn bool) {
	var answer []byte
	if goOn {
		answer = []byte(proceed)
	}
	_ = msg.Respond(answer)
}
