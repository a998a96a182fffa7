package report

import (
	"cmp"
	"regexp"
)

// Webhook is a receiver of changes, and what waits for it.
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

	pattern string
}

// webhooks returns those of the last crawl.
func (r *reader) webhooks() []Webhook {
	hooks := list(r, func(w *Webhook) []any { return []any{&w.URL, &w.pattern, &w.Cursor, &w.LastError, &w.FailedAt} },
		`SELECT name, pattern, cursor, ifnull(failure, ''), failed_at FROM _webhooks WHERE dropped_at IS NULL ORDER BY name`)
	for i := range hooks {
		w := &hooks[i]
		wanted, err := regexp.Compile(w.pattern)
		if err != nil {
			r.err = cmp.Or(r.err, err)
			continue
		}
		var (
			url string
			at  Time
		)
		r.each(`SELECT c.url, entry.at FROM changes c JOIN _changes entry USING (id) WHERE id > ? ORDER BY id`, args{w.Cursor}, []any{&url, &at}, func() {
			if !wanted.MatchString(url) {
				return
			}
			if w.Backlog++; w.Backlog == 1 {
				w.Oldest = at
			}
		})
	}
	return hooks
}
