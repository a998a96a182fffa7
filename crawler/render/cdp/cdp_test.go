package cdp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
)

// connect returns a connection to a stand-in for a browser, which answers a call with the messages
// that its method names. In those, ID stands for the call's.
func connect(t *testing.T, answers map[string][]string) *Conn {
	t.Helper()
	ours, theirs := net.Pipe()
	t.Cleanup(func() { _ = theirs.Close() })
	go func() {
		calls := bufio.NewScanner(theirs)
		calls.Split(splitAtZero)
		for calls.Scan() {
			var c call
			_ = json.Unmarshal(calls.Bytes(), &c)
			for _, answer := range answers[c.Method] {
				fmt.Fprint(theirs, strings.ReplaceAll(answer, "ID", fmt.Sprint(c.ID)), "\x00")
			}
		}
	}()
	return NewConn(ours, ours, 1000)
}

func TestEventsComeBeforeALaterReply(t *testing.T) {
	c := connect(t, map[string][]string{"ask": {`{"method": "happened", "sessionId": "tab"}`, `{"id": 99}`, `{"id": ID, "result": {"value": 7}}`}})
	var events []string
	c.Listen(func(e Event) { events = append(events, e.Method+" in "+string(e.Session)) })
	var result struct{ Value int }
	err := c.Call(t.Context(), "tab", "ask", nil, &result)
	if err != nil || result.Value != 7 || fmt.Sprint(events) != "[happened in tab]" {
		t.Errorf("got %v after %q (%v)", result, events, err)
	}
}

func TestHowACallFails(t *testing.T) {
	answers := map[string][]string{
		"refused": {`{"id": ID, "error": {"message": "no"}}`}, "garbled": {`{`}, "huge": {`{"id": ID, "result": "` + strings.Repeat("x", 1000) + `"}`},
	}
	err := connect(t, answers).Call(t.Context(), "", "refused", nil, nil)
	if refusal, ok := errors.AsType[*Error](err); !ok || refusal.Message != "no" {
		t.Errorf("refused: %v", err)
	}
	for _, method := range []string{"garbled", "huge"} {
		if err := connect(t, answers).Call(t.Context(), "", method, nil, nil); !errors.Is(err, ErrClosed) {
			t.Errorf("%s: %v", method, err)
		}
	}
	cause := errors.New("time is up")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if err := connect(t, answers).Call(ctx, "", "unanswered", nil, nil); !errors.Is(err, cause) {
		t.Errorf("unanswered: %v", err)
	}
}
