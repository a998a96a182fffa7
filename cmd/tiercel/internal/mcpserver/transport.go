package mcpserver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxLineBytes is far more than any call of these tools takes.
const maxLineBytes = 1 << 20

// Lines is a transport with a message on each line. It answers a line that is no
// message with an error and goes on, where the SDK's own would end the session.
type Lines struct {
	In  io.Reader
	Out io.Writer
}

// Connect implements [mcp.Transport].
func (l Lines) Connect(ctx context.Context) (mcp.Connection, error) {
	out := &sharedWriter{out: l.Out}
	checked, pipe := io.Pipe()
	go func() { pipe.CloseWithError(copyMessages(pipe, bufio.NewReaderSize(l.In, maxLineBytes), out)) }()
	connection, err := (&mcp.IOTransport{Reader: checked, Writer: out}).Connect(ctx)
	// The wrapper keeps the protocol's version from the connection, which would end at a batch under the newer ones.
	return struct{ mcp.Connection }{connection}, err
}

// copyMessages passes on the lines that are messages, and answers the others.
func copyMessages(to io.Writer, from *bufio.Reader, client io.Writer) error {
	for {
		line, readErr := from.ReadSlice('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		problem := problemOf(line)
		for errors.Is(readErr, bufio.ErrBufferFull) {
			problem = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the line is longer than 1 MiB"}
			_, readErr = from.ReadSlice('\n')
		}
		var err error
		if problem != nil {
			err = json.NewEncoder(client).Encode(map[string]any{"jsonrpc": "2.0", "id": nil, "error": problem})
		} else {
			_, err = fmt.Fprintf(to, "%s\n", line)
		}
		if err != nil || readErr != nil {
			return cmp.Or(err, readErr)
		}
	}
}

// problemOf returns nil for a message, a batch of them, and an empty line.
func problemOf(line []byte) *jsonrpc.Error {
	if len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON"}
	}
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the line is no JSON-RPC 2.0 message"}
		}
	}
	return nil
}

// A sharedWriter keeps the lines of two goroutines apart. Each writes a line in one call.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (*sharedWriter) Close() error { return nil }
