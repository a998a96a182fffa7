package storage

import (
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/frontier"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// lastCrawl is what format 2 knew of the settings that it did not store.
type lastCrawl struct {
	AccessKeys []string // those that were set
	AccessFile string   // a config file that has their values, or ""
}

const metaLastCrawl sqlite.Meta[lastCrawl] = "last_crawl"

// keepLastSettings is part of the migration to format 3. The crawl goes on with the settings of its
// last run. Where they came from was not recorded, so they count as flags, which a config file can overrule.
func keepLastSettings(db *sqlite.Conn) {
	last := metaLastCrawl.Load(db)
	metaChoices.Store(db, config.ChoicesOf(storedSettings(db), last.AccessKeys, last.AccessFile))
	db.Exec(`DELETE FROM _meta WHERE name = ?`, string(metaLastCrawl))
}

func describePlans(db *sqlite.Conn) { frontier.DescribePlans(db, &storedSettings(db).Layers) }
