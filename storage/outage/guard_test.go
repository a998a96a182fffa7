package outage

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite/sqlitetest"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

const origin = "http://a.test"

// testSite is a guard over a real database whose site has some documents, none of them due.
type testSite struct {
	*testing.T
	db     *sqlite.Conn
	guard  *Guard
	events []Turn
	stored []int64 // the pages whose answers have been believed
}

func newTestSite(t *testing.T, documents int) *testSite {
	t.Helper()
	s := &testSite{T: t, db: sqlitetest.Open(t)}
	s.db.Exec(`INSERT INTO _host (id, name, domain, crawled) VALUES (1, 'a.test', 'a.test', 1)`)
	for id := 1; id <= documents; id++ {
		s.db.Exec(`INSERT INTO _page (id, url, host, kind, state, found, depth, first_seen, visited_at, due, text)
			VALUES (?1, ?2 || '/' || ?1, 1, {kind.page}, {state.ok}, {found.link}, 1, 1, 1, 1e15, ?1)`, id, origin)
		s.db.Exec(`INSERT INTO _document (page, title, text) VALUES (?1, '', ?1)`, id)
	}
	s.restart()
	return s
}

func (s *testSite) restart() {
	s.guard = New(s.db, pagetable.New(s.db), config.Default(), nil, func(e Event) { s.events = append(s.events, e.Turn) })
}

func (s *testSite) transact(body func()) {
	s.Helper()
	if err := s.db.Transact(body); err != nil {
		s.Fatal(err)
	}
}

func (s *testSite) screen(v *visit.Visit) {
	before := s.guard.pages.Load(v.Page)
	t := urlstate.Visit(*before, urlstate.Site{}, v, urlstate.Rules{})
	if _, store := s.guard.Screen(v, before, urlstate.Site{}, &t); store {
		s.guard.pages.Save(&t.Page, before)
		if t.Outcome != visit.Unchanged {
			s.stored = append(s.stored, v.Page)
		}
	}
}

// visit has some pages answer, and then all that the guard asks for. It returns the number of requests.
func (s *testSite) visit(isGone func(page int64) bool, pages ...int64) (requests int) {
	s.Helper()
	for len(pages) > 0 {
		requests += len(pages)
		s.transact(func() {
			for _, page := range pages {
				v := &visit.Visit{Page: page, URL: fmt.Sprint(origin, "/", page), Started: time.Now(), Outcome: visit.Unchanged, Status: 304}
				if isGone(page) {
					v.Outcome, v.Status, v.Reason = visit.Gone, 404, "HTTP 404"
				}
				s.screen(v)
			}
			for _, v := range s.guard.Decide().Believed {
				s.screen(v)
			}
		})
		pages = s.asked()
	}
	return requests
}

func (s *testSite) asked() []int64 { return s.db.IDs(`SELECT id FROM _page WHERE recheck`) }

func (s *testSite) want(stored []int64, events ...Turn) {
	s.Helper()
	if diff := cmp.Diff(stored, s.stored) + cmp.Diff(events, s.events); diff != "" {
		s.Errorf("believed pages and events (-want +got):\n%s", diff)
	}
}

func all(int64) bool  { return true }
func none(int64) bool { return false }

func TestOneLossCostsASampleAndAConfirmation(t *testing.T) {
	for documents, want := range map[int]int{1: 2, 5: 3, 100: 10} {
		s := newTestSite(t, documents)
		if requests := s.visit(func(page int64) bool { return page == 1 }, 1); requests != want {
			t.Errorf("%d requests on a site of %d documents, want %d", requests, documents, want)
		}
		s.want([]int64{1})
	}
}

func TestAHoldOutlivesTheProcessAndEndsWithARecovery(t *testing.T) {
	s := newTestSite(t, 30)
	s.visit(all, 1)
	s.want(nil, Began)

	s.restart()
	s.transact(s.guard.Retry)
	if requests := s.visit(all, s.asked()...); requests != healthChecks {
		t.Errorf("%d requests during the hold", requests)
	}
	s.want(nil, Began)

	s.transact(s.guard.Retry)
	s.visit(none, s.asked()...)
	s.want(nil, Began, Recovered)
	if held := s.db.Int(`SELECT count(*) FROM _held_page`); held > 0 {
		t.Errorf("%d pages are still held", held)
	}
}

func TestAHoldThatRunsOutHasAllPagesBelieved(t *testing.T) {
	s := newTestSite(t, 2)
	s.visit(all, 1)
	s.db.Exec(`UPDATE _outage SET since = since - ?`, config.Default().Outage.Hold.Milliseconds())
	s.restart()
	s.visit(all, 1)
	s.want([]int64{1, 2}, Began, Accepted)
}

func TestASiteThatLeavesTheCrawlHasNotRecovered(t *testing.T) {
	s := newTestSite(t, 2)
	s.visit(all, 1)
	s.db.Exec(`UPDATE _page SET due = NULL`)
	s.transact(s.guard.Retry)
	s.want(nil, Began)
	if s.db.Int(`SELECT count(*) FROM _outage`) != 0 {
		t.Error("it is still held")
	}
}
