package facts

import (
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite/sqlitetest"
)

// storeWithResources has one page on a crawled site, which loads these URLs.
func storeWithResources(t *testing.T, urls ...string) *Store {
	t.Helper()
	s := New(sqlitetest.Open(t))
	s.db.Exec(`INSERT INTO _host (name, domain, crawled, seeded) VALUES ('a.test', 'a.test', 1, 1)`)
	s.db.Exec(`INSERT INTO _origin (url) VALUES ('http://a.test')`)
	s.StorePage(1, &visit.Facts{Resources: urls}, true)
	return s
}

func toCheck(s *Store, notBefore int64) []string {
	settings := config.Default()
	settings.Audit.Resources = true
	return s.ToCheck(settings, notBefore).URLs
}

func TestOnlyResourcesOfTheCrawledSitesAreAskedForAndOnlyOnce(t *testing.T) {
	const own = "http://a.test/a.png"
	s := storeWithResources(t, own, "http://cdn.test/b.png")
	expect.Equal(t, "at first", toCheck(s, 0), []string{own})
	s.StoreCheck(visit.CheckResult{URL: own, Verdict: visit.Works})
	expect.Equal(t, "with a result", len(toCheck(s, 0)), 0)
	expect.Equal(t, "after a refresh", toCheck(s, s.db.Now()+1000), []string{own})

	s.db.Exec(`UPDATE _host SET paused_until = ?`, s.db.Now()+60_000)
	expect.Equal(t, "while its host rests", len(toCheck(s, s.db.Now()+1000)), 0)
}

func TestAResourceIsForgottenWithItsLastUser(t *testing.T) {
	s := storeWithResources(t, "http://a.test/own.png", "http://a.test/shared.png")
	s.StorePage(2, &visit.Facts{Resources: []string{"http://a.test/shared.png"}}, true)
	s.Drop(1)
	s.PruneChecks()
	expect.Equal(t, "URLs", sqlite.Column[string](s.db, `SELECT url FROM _checked_url`), []string{"http://a.test/shared.png"})
}
