package storage

import (
	"errors"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Earlier releases stored no alternates of a sitemap, and a 304 would never bring them.
func TestAnUpgradeForgetsTheValidatorsOfSitemapsOnly(t *testing.T) {
	path := unpackFixture(t, 2)
	old, err := sqlite.OpenWriting(t.Context(), path)
	noError(t, err)
	old.Exec(`UPDATE response SET etag = '"1"', last_modified = 'Mon, 09 Mar 2026 08:00:00 GMT'`)
	noError(t, errors.Join(old.Err(), old.Close()))

	db := openUpgraded(t, path)
	for _, validator := range []string{"etag", "last_modified"} {
		without := sqlite.Column[string](db, `SELECT url FROM _response JOIN _page ON _page.id = page WHERE `+validator+` = ''`)
		expect.Equal(t, "URLs without "+validator, without, []string{"http://a.test/sitemap.xml"})
	}
}
