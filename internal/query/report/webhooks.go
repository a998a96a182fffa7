package report

import (
	"github.com/tiercel-crawler/tiercel/internal/config"
)

// Webhook is a receiver of changes, and what waits for it.
type Webhook struct {
	URL     string `json:"url"` // as configured
	Backlog int    `json:"backlog"`
	// Cursor is the place in the change log after which the backlog begins.
	Cursor int64 `json:"cursor"`
	// Oldest is the time of the first entry that waits.
	Oldest Time `json:"oldest,omitzero"`
	// LastError says why the last attempt failed. A delivery clears it.
	LastError string `json:"last_error,omitzero"`
	FailedAt  Time   `json:"failed_at,omitzero"`
}

// webhooks returns those of the last crawl.
func (r *reader) webhooks(configured []config.Webhook) []Webhook {
	hooks := make([]Webhook, len(configured))
	for i, hook := range configured {
		w := &hooks[i]
		w.URL = hook.URL
		var (
			url string
			at  Time
		)
		if !r.get(`SELECT cursor, ifnull(failure, ''), failed_at FROM _webhooks WHERE url = ?`, args{hook.URL}, &w.Cursor, &w.LastError, &w.FailedAt) {
			continue
		}
		r.each(`SELECT c.url, entry.at FROM changes c JOIN _changes entry USING (id) WHERE id > ? ORDER BY id`, args{w.Cursor}, []any{&url, &at}, func() {
			if !hook.Wants(url) {
				return
			}
			if w.Backlog++; w.Backlog == 1 {
				w.Oldest = at
			}
		})
	}
	return hooks
}
