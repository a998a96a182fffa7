// Package cluster carries tasks from a crawl to workers, and their visits back,
// through a NATS broker.
//
// A Coordinator announces its crawl once a tick and puts tasks in a JetStream
// work queue. A worker that sees the announcement asks for the settings, and then for each task:
//
//  1. pulls it from the queue, and keeps it from redelivery while it holds it;
//  2. claims it from the coordinator, which grants each task once;
//  3. makes the visit, and sends it to the coordinator in parts;
//  4. acknowledges it, once the coordinator has it all or does not want it.
//
// So a task leads to one request at most, however late or often it is delivered.
// When the broker delivers a granted task again because its worker fell silent,
// the task is withdrawn, as is one that the broker has lost. Its page goes back
// to the scheduler, which alone knows when the host may be asked again.
//
// Its names are not promised to other programs.
package cluster

import (
	"cmp"
	"context"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// protocol must be raised when a message changes its form or meaning. New fields
// of tasks and visits need not raise it, since schemaHash covers those.
const protocol = 3

// Timing sets the intervals and timeouts of a crawl and its workers. The zero value means the defaults.
type Timing struct {
	// Tick is the time between two announcements, heartbeats or checks of the queue.
	Tick time.Duration `json:"tick"`
	// Silence is how long a worker may be silent before it counts as lost.
	Silence time.Duration `json:"silence"`
}

func (t Timing) orDefault() Timing { return cmp.Or(t, Timing{500 * time.Millisecond, 5 * time.Second}) }

func (t Timing) silentTicks() int { return int(t.Silence / t.Tick) }

// shutdownGrace is how long a process that is stopping may take to send its last messages.
func (t Timing) shutdownGrace() time.Duration { return t.Silence / 2 }

// Settings is what a crawl tells its workers.
type Settings struct {
	Config *config.Config
	// Authorities holds the certificates of fetch.ca_file, which is on the crawl's machine.
	Authorities []byte
}

// The announcement, the heartbeat and its reply are JSON, so that a worker of
// another release can read them, and be told why it is refused.
// All other messages are CBOR.
const (
	announceSubject = "tiercel.crawls"

	verbHeartbeat = "heartbeat"
	verbClaim     = "claim"
	verbPart      = "part"
)

// runID names one run of a crawl, so that nothing meant for another reaches it.
type runID string

func (r runID) subject(verb string) string { return "tiercel.crawl." + string(r) + "." + verb }

// forBrowsers names the run's second queue, which only workers with a browser take from.
func (r runID) forBrowsers() runID { return r + "-browser" }

func (r runID) taskSubject(id string) string { return taskSubjects + string(r) + "." + id }

// VisitFunc carries out a task, or returns nil if no visit came of it.
type VisitFunc = func(context.Context, visit.Task) *visit.Visit

// announcement tells workers that a crawl is running, or has ended.
type announcement struct {
	Run    runID  `json:"run"`
	Timing Timing `json:"timing"`
	Ended  bool   `json:"ended,omitempty"`
}

// heartbeat is what a worker tells a crawl once a tick.
type heartbeat struct {
	Protocol int    `json:"protocol"`
	Schema   uint64 `json:"schema"`
	Analysis int    `json:"analysis"`
	Worker   string `json:"worker"`

	Joining bool     `json:"joining,omitempty"` // it asks for the settings
	Leaving bool     `json:"leaving,omitempty"`
	Refusal string   `json:"refusal,omitempty"` // why it cannot use the settings
	Holds   []uint64 `json:"holds,omitempty"`   // task ids

	NoBrowser string `json:"no_browser,omitempty"` // why it cannot render, if the crawl does
}

// heartbeatReply has the settings for a worker that is joining, or the reason why it is refused.
type heartbeatReply struct {
	Refusal     string `json:"refusal,omitempty"`
	Settings    []byte `json:"settings,omitempty"` // YAML
	Authorities []byte `json:"authorities,omitempty"`
}

// queuedTask is a task as the broker holds it.
type queuedTask struct {
	ID   uint64
	Solo bool // it may be what kills workers, so nothing else is to run beside it
	Task visit.Task
}

// delivery names one delivery of a task: the task's ID and a random token.
type delivery struct{ ID, Token uint64 }

// claim asks for permission to carry out a task.
type claim struct {
	delivery
	Worker string
}

// part is a piece of an encoded visit. A Total of zero gives the task back.
type part struct {
	delivery
	Offset, Total int64
	Data          []byte
}

// proceed answers a claim that is granted, or a part whose successor is wanted.
// Any other answer is empty, and tells the worker that it is done with the task.
const proceed = "+"

// maxResultBytes bounds an encoded visit. Text can take three times the room in
// UTF-8, a rendered page has two bodies, and sitemaps have a limit of their own.
func maxResultBytes(maxBody int64) int64 { return 5*maxBody + 64<<20 }
