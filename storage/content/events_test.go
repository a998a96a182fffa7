package content

import (
	"slices"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/event"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite/sqlitetest"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

// inStore runs a test in a transaction of an empty crawl.
func inStore(t *testing.T, test func(s *Store)) {
	t.Helper()
	db := sqlitetest.Open(t)
	if err := db.Transact(func() { test(New(db, pagetable.New(db), config.Default())) }); err != nil {
		t.Fatal(err)
	}
}

func TestEventsAndChangesShareOneSequence(t *testing.T) {
	inStore(t, func(s *Store) {
		held := func() int64 { return s.logEvent(event.SiteHeld, "http://a.test/", "", 0) }
		ids := []int64{held(), s.logChange(1, urlstate.Added, 1), held(), held(), s.logChange(1, urlstate.Removed, 1)}
		if !slices.Equal(ids, []int64{1, 2, 3, 4, 5}) {
			t.Errorf("got the ids %v", ids)
		}
	})
}

func TestEventsAreKeptUntilEveryWebhookHasThem(t *testing.T) {
	inStore(t, func(s *Store) {
		hook := config.Webhook{URL: "http://hook.test/"}
		s.SetWebhooks([]config.Webhook{hook}, 0)
		for range 3 {
			s.LogEvent(event.SiteHeld, "http://a.test/", "")
		}
		s.SaveDelivery(hook.Name(), Delivery{Cursor: 2})
		s.PruneLogs(s.db.Now() + 1)
		if left := s.db.IDs(`SELECT id FROM events`); !slices.Equal(left, []int64{3}) {
			t.Errorf("the events %v are left", left)
		}
	})
}
