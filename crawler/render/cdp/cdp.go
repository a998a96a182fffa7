// Package cdp is a client for the Chrome DevTools Protocol over a pair of
// pipes, on which each message is JSON followed by a zero byte.
//
// Its names are not promised to other programs.
package cdp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// ErrClosed is returned for a call that the browser will never answer.
var ErrClosed = errors.New("the browser has stopped")

// Session names the target that a message is for. The empty one is the browser itself.
type Session string

// Params holds the arguments of a call.
type Params map[string]any

// Event is a message that the browser sends unasked.
type Event struct {
	Session Session
	Method  string
	Params  json.RawMessage
}

// Error is the browser's refusal of a call.
type Error struct {
	Message string
}

func (e *Error) Error() string { return e.Message }

type call struct {
	ID      int64   `json:"id"`
	Session Session `json:"sessionId,omitempty"`
	Method  string  `json:"method"`
	Params  Params  `json:"params,omitempty"`
}

// message is the reply to a call or, without an ID, an event.
type message struct {
	ID      int64
	Session Session `json:"sessionId"`
	Method  string
	Params  json.RawMessage
	Result  json.RawMessage
	Error   *Error
}

// Conn is a connection to one browser. It is safe for concurrent use.
type Conn struct {
	outgoing chan []byte
	done     chan struct{}

	mu       sync.Mutex
	lastID   int64
	waiting  map[int64]chan<- message
	listener func(Event)
}

// NewConn talks to a browser until reading fails or a message is over maxMessage bytes.
func NewConn(from io.Reader, to io.Writer, maxMessage int) *Conn {
	c := &Conn{outgoing: make(chan []byte), done: make(chan struct{}), waiting: map[int64]chan<- message{}}
	go c.read(from, maxMessage)
	go c.write(to)
	return c
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Listen sets the function that gets all events; with nil they are dropped. It
// gets them in order, before any later reply is returned, and must not block.
func (c *Conn) Listen(listener func(Event)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listener = listener
}

// Call runs a method, and decodes what it returns into result unless that is nil.
func (c *Conn) Call(ctx context.Context, session Session, method string, params Params, result any) error {
	replies := make(chan message, 1)
	id := c.expect(replies)
	defer c.forget(id)
	data, err := json.Marshal(call{id, session, method, params})
	if err != nil {
		return err
	}
	for outgoing := c.outgoing; ; {
		select {
		case outgoing <- append(data, 0):
			outgoing, data = nil, nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-c.done:
			return ErrClosed
		case reply := <-replies:
			if reply.Error != nil {
				return fmt.Errorf("%s: %w", method, reply.Error)
			}
			if result == nil {
				return nil
			}
			return json.Unmarshal(reply.Result, result)
		}
	}
}

func (c *Conn) expect(replies chan<- message) (id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	c.waiting[c.lastID] = replies
	return c.lastID
}

func (c *Conn) forget(id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.waiting, id)
}

// write has a goroutine of its own, so that a browser that does not read blocks no caller.
func (c *Conn) write(to io.Writer) {
	for {
		select {
		case data := <-c.outgoing:
			_, _ = to.Write(data) // the end of the browser shows in reading
		case <-c.done:
			return
		}
	}
}

func (c *Conn) read(from io.Reader, maxMessage int) {
	defer close(c.done)
	scanner := bufio.NewScanner(from)
	scanner.Buffer(nil, maxMessage)
	scanner.Split(splitAtZero)
	for scanner.Scan() {
		var m message
		if json.Unmarshal(scanner.Bytes(), &m) != nil {
			return
		}
		c.deliver(m)
	}
}

// deliver holds the lock throughout, so that a listener is not called once it has been replaced.
func (c *Conn) deliver(m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if replies, ok := c.waiting[m.ID]; ok {
		delete(c.waiting, m.ID)
		replies <- m
	} else if m.ID == 0 && c.listener != nil {
		c.listener(Event{m.Session, m.Method, m.Params})
	}
}

func splitAtZero(data []byte, _ bool) (advance int, token []byte, err error) {
	end := bytes.IndexByte(data, 0)
	if end >= 0 {
		return end + 1, data[:end], nil
	}
	return 0, nil, nil
}
