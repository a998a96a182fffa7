package webhook

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/changelog"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

const (
	// maxPayload is the most bytes that a request's body has. Common web frameworks take 100 kB.
	maxPayload = 64 << 10
	maxTitle   = 1000
	// These bound the parts of the line for a chat.
	maxLineTitle   = 150
	maxLineSummary = 300
)

// Event is an entry of the change log.
type Event struct {
	changelog.Entry
	changelog.Details
}

// messageID is the same in every attempt. It is more than the entry's number,
// so that a receiver of several crawls does not take a new event for a repeat.
func (e Event) messageID() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", e.At.UnixMilli(), e.URL))
	return fmt.Sprintf("msg_%d_%x", e.ID, sum[:8])
}

type payload struct {
	Type      string      `json:"type"`
	Timestamp time.Time   `json:"timestamp"`
	Text      string      `json:"text"`
	Data      payloadData `json:"data"`
}

type payloadData struct {
	ID        int64  `json:"id"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	Diff      string `json:"diff"`
	Reread    bool   `json:"reread,omitzero"`
	Truncated bool   `json:"truncated,omitzero"`
}

// body returns the event as JSON, with as much of its diff as maxPayload allows.
func (e Event) body() ([]byte, error) {
	p := payload{
		Type: "document." + e.Kind, Timestamp: e.At.UTC(), Text: e.line(),
		Data: payloadData{ID: e.ID, URL: e.URL, Title: shorten(e.Title, maxTitle), Diff: e.Diff, Reread: e.Reread},
	}
	for {
		body, err := json.Marshal(p)
		if err != nil || len(body) <= maxPayload || p.Data.Diff == "" {
			return body, err
		}
		// Escapes make text longer by a share that is known only afterwards.
		keep := int64(len(p.Data.Diff)) * maxPayload / int64(len(body)) * 19 / 20
		p.Data.Diff, p.Data.Truncated = strings.ToValidUTF8(p.Data.Diff[:keep], ""), true
	}
}

// line describes the event for a chat.
func (e Event) line() string {
	what := e.Kind
	if e.Reread {
		what = "read by other rules"
	}
	line := fmt.Sprintf("%s was %s", inert(shorten(cmp.Or(e.Title, "A page"), maxLineTitle)), what)
	if e.Summary != "" {
		line += ": " + inert(shorten(e.Summary, maxLineSummary))
	}
	return line + " " + e.URL
}

// inert keeps crawled text to one line that can neither mention people nor
// disguise a link in Slack's or Markdown's syntax.
func inert(text string) string {
	return strings.NewReplacer("<", "‹", ">", "›", "](", "] (", "@", "@\u200b").Replace(term.Safe(strings.Join(strings.Fields(text), " ")))
}

func shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
