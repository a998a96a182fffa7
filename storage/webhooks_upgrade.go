package storage

import (
	"fmt"
	"regexp"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// hideWebhookAddresses is part of the migration to format 3. Format 2 kept each
// address, which for a chat is its password, in _webhook and in the settings.
func hideWebhookAddresses(db *sqlite.Conn) {
	addresses := sqlite.Column[string](db, `SELECT name FROM _webhook`)
	for _, address := range addresses {
		db.Exec(`UPDATE _webhook SET name = ? WHERE name = ?`, config.Webhook{URL: address}.Name(), address)
	}

	// The other sections stay as they were written, for the migrations that read them.
	settings := metaSettings.Load(db)
	section := regexp.MustCompile(`(?m)^notify:\n( .*\n)*`)
	stored, err := config.Parse([]byte(section.FindString(settings)))
	if err != nil {
		db.Fail(fmt.Errorf("its stored webhooks are unreadable: %s", err.Error()))
		return
	}
	if len(stored.Notify.Webhooks) > 0 {
		metaSettings.Store(db, section.ReplaceAllString(settings, ""))
		last := metaLastCrawl.Load(db)
		last.AccessKeys = append(last.AccessKeys, "notify.webhooks")
		metaLastCrawl.Store(db, last)
	}
	for _, hook := range stored.Notify.Webhooks {
		db.Exec(`UPDATE _webhook SET pattern = ? WHERE name = ?`, hook.Pattern(), hook.Name())
	}
	if len(addresses)+len(stored.Notify.Webhooks) > 0 {
		sqlite.AskForScrub(db)
	}
}
