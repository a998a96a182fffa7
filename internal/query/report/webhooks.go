package report

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/query/changelog"
)

// Webhook is a receiver of changes and events, and what waits for it.
type Webhook struct {
	URL     string `json:"url"` // its origin and a hash, since the address is a secret
	Backlog int    `json:"backlog"`
	// Cursor is the place in the change log after which the backlog begins.
	Cursor int64 `json:"cursor"`
	// Oldest is the time of the first entry that waits.
	Oldest Time `json:"oldest,omitzero"`
	// LastError says why the last attempt failed. A delivery clears it.
	LastError string `json:"last_error,omitzero"`
	FailedAt  Time   `json:"failed_at,omitzero"`
	// PassedOver are the entries that it has refused too often, the latest first.
	PassedOver []PassedOver `json:"passed_over"`

	pattern, events string
	isChat          bool
	delivered       int64
}

// PassedOver is an entry of the change log, or an event, that a webhook will never get.
type PassedOver struct {
	ID    int64  `json:"id"`
	At    Time   `json:"at"`
	URL   string `json:"url"`
	Error string `json:"error"`
}

// webhooks returns those of the last crawl.
func (r *reader) webhooks() []Webhook {
	hooks := list(r, func(w *Webhook) []any {
		return []any{&w.URL, &w.pattern, &w.events, &w.isChat, &w.Cursor, &w.delivered, &w.LastError, &w.FailedAt}
	}, `SELECT name, pattern, events, is_chat, cursor, delivered, ifnull(failure, ''), failed_at FROM _webhooks WHERE dropped_at IS NULL ORDER BY name`)
	for i := range hooks {
		w := &hooks[i]
		r.err = cmp.Or(r.err, r.countBacklog(w))
		w.PassedOver = list(r, func(p *PassedOver) []any { return []any{&p.ID, &p.At, &p.URL, &p.Error} },
			`SELECT entry, at, url, failure FROM _passed_over_entries WHERE webhook = ? ORDER BY entry DESC`, w.URL)
		// A receiver that refuses everything has nothing waiting, and is stuck all the same.
		hasRefusedLast := len(w.PassedOver) > 0 && w.PassedOver[0].ID > w.delivered
		if hasRefusedLast && w.LastError == "" {
			w.LastError, w.FailedAt = w.PassedOver[0].Error, w.PassedOver[0].At
		}
	}
	return hooks
}

func (r *reader) countBacklog(w *Webhook) (err error) {
	subscription := changelog.Subscription{Events: strings.Fields(w.events), OmitRereads: w.isChat}
	if subscription.Match, err = regexp.Compile(w.pattern); err != nil {
		return err
	}
	for notice, err := range changelog.Notices(r.ctx, r.db, w.Cursor, -1) {
		waits := false
		if err == nil {
			waits, err = subscription.Wants(r.ctx, r.db, notice)
		}
		if err != nil {
			return err
		}
		if waits && w.Backlog == 0 {
			w.Oldest = Time{notice.At}
		}
		if waits {
			w.Backlog++
		}
	}
	return nil
}
