package storage

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

func TestAnUpgradeRemovesAWebhooksAddressAndKeepsItsPlace(t *testing.T) {
	const address, secret = "https://chat.test/services/k3yk3yk3y", "k3yk3y"
	path := unpackFixture(t, 2)
	old, err := sqlite.OpenWriting(t.Context(), path)
	noError(t, err)
	old.Exec(`INSERT INTO webhook (url, cursor) VALUES (?, 7)`, address)
	old.Exec(`UPDATE meta SET value = json_quote(replace(value ->> '$', 'webhooks: []', ?)) WHERE name = 'settings'`,
		"webhooks:\n    - url: "+address+"\n      secret_env: S\n      match: /shop")
	// Earlier runs have left it in free pages too.
	old.Exec(`INSERT INTO meta VALUES ('earlier', ?)`, strings.Repeat(address, 20_000))
	old.Exec(`DELETE FROM meta WHERE name = 'earlier'`)
	noError(t, errors.Join(old.Err(), old.Close()))

	db := openUpgraded(t, path)
	name := config.Webhook{URL: address}.Name()
	if got := db.Int(`SELECT cursor FROM _webhook WHERE name = ? AND pattern = '/shop'`, name); got != 7 {
		t.Errorf("its cursor is %d", got)
	}
	run, err := metaChoices.Load(db).Resolve(config.Source{})
	noError(t, err)
	if !slices.Contains(run.Lost(), "notify.webhooks") {
		t.Error("the next crawl would not know that it lacks its webhooks")
	}
	storedSettings(db) // which fails the connection if they are unreadable
	files, err := filepath.Glob(path + "*")
	noError(t, err)
	for _, file := range files {
		if content, _ := os.ReadFile(file); bytes.Contains(content, []byte(secret)) {
			t.Errorf("%s has the address", file)
		}
	}
}
