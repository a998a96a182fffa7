package webhook

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/event"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// These bound the parts of a line, in bytes. Together they stay below Discord's 2,000 characters.
const (
	maxLineTitle  = 150
	maxLineDetail = 600
	maxLineURL    = 1000
)

// slackMessage also serves Mattermost, which refuses a message with a type of its own.
type slackMessage struct {
	Text string `json:"text"`
}

type discordMessage struct {
	Content         string `json:"content"`
	AllowedMentions struct {
		Parse []string `json:"parse"` // the kinds of mention that notify; null would allow all
	} `json:"allowed_mentions"`
	Flags int `json:"flags"`
}

func newDiscordMessage(line string) discordMessage {
	const suppressEmbeds = 1 << 2 // the previews of links
	message := discordMessage{Content: line, Flags: suppressEmbeds}
	message.AllowedMentions.Parse = []string{}
	return message
}

// askToConfirm makes Discord answer once it has saved a message. Otherwise it reports success also for one that it drops.
// The address of a relay that only takes Discord's format stays as the user wrote it.
func askToConfirm(address *url.URL) {
	if !strings.Contains(address.Path, "/webhooks/") {
		return
	}
	query := address.Query()
	query.Set("wait", "true")
	address.RawQuery = query.Encode()
}

// chatLine has crawled text in code spans. There the chats read no Markdown, and
// Mattermost looks for none of the names and keywords at which it notifies people.
func (e Event) chatLine() string {
	return e.line(func(text string) string { return "`" + text + "`" })
}

// line describes the event for people. It passes each piece of crawled text through quote.
func (e Event) line(quote func(string) string) string {
	line := "A page"
	if e.Type == event.SiteHeld || e.Type == event.SiteRecovered {
		line = "A site"
	}
	title, detail := inert(e.Title, maxLineTitle), inert(cmp.Or(e.Summary, e.Detail), maxLineDetail)
	if title != "" {
		line = quote(title)
	}
	line += " " + e.predicate()
	if detail != "" {
		line += ": " + quote(detail)
	}
	escapes := strings.NewReplacer("@", "%40", "`", "%60", "[", "%5B", "]", "%5D", "<", "%3C", ">", "%3E", "*", "%2A")
	origin := weburl.Origin(e.URL) // which may have the brackets of an IPv6 address
	return line + " " + shorten(origin+escapes.Replace(strings.TrimPrefix(e.URL, origin)), maxLineURL)
}

func (e Event) predicate() string {
	switch {
	case e.Reread:
		return "was read by other rules"
	case e.PreviousURL != "" && e.Diff != "":
		return "has moved, and was changed"
	case e.PreviousURL != "":
		return "has moved"
	case e.Type == event.DocumentAdded && e.Diff != "":
		return "is back, and was changed"
	}
	return map[event.Type]string{
		event.DocumentAdded: "was added", event.DocumentChanged: "was changed", event.DocumentRemoved: "was removed",
		event.PageChanged: "was changed", event.PageFailing: "is failing", event.PageRecovered: "has recovered",
		event.SiteHeld: "is on hold", event.SiteRecovered: "is no longer on hold", event.SelectorLost: "has lost a selector",
	}[e.Type]
}

// inert keeps crawled text to one short line that can neither mention people nor disguise a link.
// Slack's three control characters get look-alikes, since Mattermost would show its escapes in a code span.
func inert(text string, size int) string {
	lookAlikes := strings.NewReplacer("<", "‹", ">", "›", "&", "＆", "`", "'", "](", "] (", "@", "@\u200b")
	return shorten(lookAlikes.Replace(term.Safe(strings.Join(strings.Fields(text), " "))), size)
}
