package storage

import (
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

// SaveDelivery stores how far a webhook has come, and why its last attempt failed, if it did.
func (w *Writer) SaveDelivery(webhook string, cursor int64, failure string) error {
	return w.update(func() { w.content.SaveDelivery(webhook, cursor, failure) })
}

// setWebhooks starts those that are new. One that has been left out of the
// settings for as long as history is kept, or for 30 days, loses its backlog.
func (w *Writer) setWebhooks(settings *config.Config) {
	grace := 30 * 24 * time.Hour
	if keep := settings.History.Keep; keep != 0 {
		grace = min(grace, keep)
	}
	var urls []string
	for _, hook := range settings.Notify.Webhooks {
		urls = append(urls, hook.URL)
	}
	w.content.SetWebhooks(urls, w.db.Now()-grace.Milliseconds())
}
