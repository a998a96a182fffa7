// Package cluster carries tasks from a crawl to workers, and their visits back,
// through a NATS broker.
//
// A Coordinator announces its crawl once a tick and puts tasks in a JetStream
// work queue. A worker that hears it asks for the settings, and then for each task:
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
package cluster

import (
	"cmp"
	"context"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// protocol changes with any message, and with any type in package visit.
const protocol = 1

// Pace sets all waits of a crawl and its workers. The zero value is the usual one.
type Pace struct {
	// Tick is the time between two announcements, reports or checks of the queue.
	Tick time.Duration `json:"tick"`
	// Silence is how long a worker may be silent before it counts as lost.
	Silence time.Duration `json:"silence"`
}

func (p Pace) orUsual() Pace { return cmp.Or(p, Pace{500 * time.Millisecond, 5 * time.Second}) }

func (p Pace) silentTicks() int { return int(p.Silence / p.Tick) }

// parting is how long a goodbye may hold up a process that is stopping.
func (p Pace) parting() time.Duration { return p.Silence / 2 }

// Settings is what a crawl tells its workers.
type Settings struct {
	Config *config.Config
	// Authorities holds the certificates of fetch.ca_file, which is on the crawl's machine.
	Authorities []byte
}

// The announcement, the report and its welcome are JSON, and keep their subjects
// and fields in every protocol, so that any worker can be told why it is refused.
const (
	announceSubject = "tiercel.crawls"

	verbReport = "report"
	verbClaim  = "claim"
	verbPart   = "part"
)

// runID names one run of a crawl, so that nothing meant for another reaches it.
type runID string

func (r runID) subject(verb string) string { return "tiercel.crawl." + string(r) + "." + verb }

func (r runID) taskSubject(id string) string { return taskSubjects + string(r) + "." + id }

// VisitFunc carries out a task, or returns nil if no visit came of it.
type VisitFunc = func(context.Context, visit.Task) *visit.Visit

type announcement struct {
	Run   runID `json:"run"`
	Pace  Pace  `json:"pace"`
	Ended bool  `json:"ended,omitempty"`
}

// report is what a worker tells a crawl once a tick.
type report struct {
	Protocol    int    `json:"protocol"`
	Fingerprint int    `json:"fingerprint"`
	Worker      string `json:"worker"`

	Joining bool     `json:"joining,omitempty"` // it asks for the settings
	Leaving bool     `json:"leaving,omitempty"`
	Refusal string   `json:"refusal,omitempty"` // why it cannot use the settings
	Holds   []uint64 `json:"holds,omitempty"`   // task ids
}

// welcome answers a report.
type welcome struct {
	Refusal     string `json:"refusal,omitempty"`
	Settings    []byte `json:"settings,omitempty"` // YAML
	Authorities []byte `json:"authorities,omitempty"`
}

// order is a task in the queue.
type order struct {
	id   uint64
	solo bool // it may be what kills workers, so nothing else is to run beside it
	task visit.Task
}

// ticket names one delivery of a task.
type ticket struct{ id, token uint64 }

// claim asks for leave to carry out a task.
type claim struct {
	ticket
	worker string
}

// part is a piece of an encoded visit. A total of zero gives the task back.
type part struct {
	ticket
	offset, total int64
	data          []byte
}

// proceed answers a claim that is granted, or a part whose successor is wanted.
// Any other answer is empty, and ends the worker's business with the task.
const proceed = "+"

// maxResultBytes bounds an encoded visit. Text can take three times the room in
// UTF-8, and sitemaps have a limit of their own.
func maxResultBytes(maxBody int64) int64 { return 4*maxBody + 64<<20 }
