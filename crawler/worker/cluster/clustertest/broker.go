// Package clustertest runs a real NATS server for tests, behind lines that can be cut.
package clustertest

import (
	"bytes"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// Broker is a NATS server with JetStream, which lasts until the test ends.
type Broker struct {
	// URL stays the same across restarts.
	URL string

	tb      testing.TB
	options *server.Options
	server  atomic.Pointer[server.Server] // nil while it is down
}

// NewBroker starts a server on loopback, with any changes to its options.
func NewBroker(tb testing.TB, changes ...func(*server.Options)) *Broker {
	tb.Helper()
	b := &Broker{tb: tb, options: &server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: tb.TempDir(), NoLog: true, NoSigs: true,
		AuthTimeout: Patience.Seconds(), TLSTimeout: Patience.Seconds(),
	}}
	for _, change := range changes {
		change(b.options)
	}
	b.Start()
	tb.Cleanup(b.Stop)
	b.URL = b.NewLine().URL
	return b
}

// Start starts the server after Stop.
func (b *Broker) Start() {
	b.tb.Helper()
	s, err := server.NewServer(b.options.Clone())
	if err != nil {
		b.tb.Fatal(err)
	}
	if s.Start(); !s.ReadyForConnections(Patience) {
		b.tb.Fatal("the broker did not start")
	}
	b.server.Store(s)
}

// Stop stops the server, and leaves its store.
func (b *Broker) Stop() {
	s := b.server.Swap(nil)
	if s != nil {
		s.Shutdown()
		s.WaitForShutdown()
	}
}

// LoseStore gives a stopped server an empty store.
func (b *Broker) LoseStore() { b.options.StoreDir = b.tb.TempDir() }

// DirectURL bypasses the lines, and changes with each start.
func (b *Broker) DirectURL() string { return b.server.Load().ClientURL() }

// Usage returns what JetStream holds.
func (b *Broker) Usage() *server.JSInfo {
	b.tb.Helper()
	info, err := b.server.Load().Jsz(nil)
	if err != nil {
		b.tb.Fatal(err)
	}
	return info
}

// Tasks returns how many different tasks wait in the broker. One that was offered twice counts once.
func (b *Broker) Tasks() (tasks int) {
	b.tb.Helper()
	info, err := b.server.Load().Jsz(&server.JSzOptions{Accounts: true, Streams: true})
	if err != nil {
		b.tb.Fatal(err)
	}
	for _, account := range info.AccountDetails {
		for _, stream := range account.Streams {
			tasks += stream.State.NumSubjects
		}
	}
	return tasks
}

// Connect returns a client, which lasts until the test ends.
func (b *Broker) Connect() *nats.Conn {
	b.tb.Helper()
	conn, err := nats.Connect(b.URL, nats.Timeout(Patience), nats.NoEcho())
	if err != nil {
		b.tb.Fatal(err)
	}
	b.tb.Cleanup(conn.Close)
	return conn
}

// Listen has a client of its own take the messages that others send to a subject from now on.
func (b *Broker) Listen(subject string, take func(*nats.Conn, *nats.Msg)) {
	b.tb.Helper()
	conn := b.Connect()
	_, err := conn.Subscribe(subject, func(msg *nats.Msg) { take(conn, msg) })
	if err == nil {
		err = conn.FlushTimeout(Patience)
	}
	if err != nil {
		b.tb.Fatal(err)
	}
}

// AwaitRounds returns once a coordinator has checked its queue n more times.
func (b *Broker) AwaitRounds(n int) {
	b.tb.Helper()
	var rounds atomic.Int64
	b.Listen("tiercel.crawls", func(*nats.Conn, *nats.Msg) { rounds.Add(1) })
	Await(b.tb, "the coordinator's rounds", func() bool { return rounds.Load() >= int64(n) })
}

// Tap returns a record of all that passes through the broker from now on.
func (b *Broker) Tap() *Record {
	b.tb.Helper()
	traffic := &Record{}
	b.Listen(">", func(_ *nats.Conn, msg *nats.Msg) { _, _ = traffic.Write(msg.Data) })
	return traffic
}

// Record collects traffic or a log. It is safe for concurrent use.
type Record struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (r *Record) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.buffer.Write(p)
}

func (r *Record) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.buffer.String()
}

// Patience is how long a test waits for what should take a moment.
const Patience = time.Minute

// Await fails the test unless a condition comes true.
func Await(tb testing.TB, what string, condition func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("gave up waiting for " + what)
		}
	}
}
