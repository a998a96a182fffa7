package storage

import (
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/content"
)

// Delivery is how far a webhook has come.
type Delivery = content.Delivery

// SaveDelivery stores how far the webhook of a name has come.
func (w *Writer) SaveDelivery(name string, delivery Delivery) error {
	return w.update(func() { w.content.SaveDelivery(name, delivery) })
}

// setWebhooks starts those that are new. One that has been left out of the
// settings for as long as history is kept, or for 30 days, loses its backlog.
func (w *Writer) setWebhooks(settings *config.Config) {
	grace := 30 * 24 * time.Hour
	keep := settings.History.Keep
	if keep != 0 {
		grace = min(grace, keep)
	}
	w.content.SetWebhooks(settings.Notify.Webhooks, w.db.Now()-grace.Milliseconds())
}
