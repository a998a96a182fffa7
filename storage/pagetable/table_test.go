package pagetable

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite/sqlitetest"
)

func insert(table *Table, url string) *urlstate.Page {
	p := &urlstate.Page{URL: url}
	table.Insert(p)
	return p
}

func TestLandingsFollowAChainOfPermanentRedirects(t *testing.T) {
	table := New(sqlitetest.Open(t))
	a, b, c := insert(table, "a"), insert(table, "b"), insert(table, "c")
	redirect := func(from, to *urlstate.Page, status int) {
		table.Edit(from.ID, func(p *urlstate.Page) { p.State, p.Status, p.RedirectTo = urlstate.Redirect, status, to.ID })
	}
	redirect(a, b, http.StatusMovedPermanently)
	redirect(b, c, http.StatusMovedPermanently)
	if got := table.LandingOf(a.ID); got != c.ID {
		t.Errorf("a lands on %d, want c", got)
	}
	redirect(b, c, http.StatusFound)
	if got := table.LandingOf(a.ID); got != b.ID {
		t.Errorf("a lands on %d, want b", got)
	}
}

func TestAStepEndsWithWhatItsWritesLeaveToDo(t *testing.T) {
	table := New(sqlitetest.Open(t))
	id := insert(table, "a").ID
	table.EndStep()
	for _, step := range []struct {
		name   string
		change func(*urlstate.Page)
		want   Changes
	}{
		{"nothing", func(*urlstate.Page) {}, Changes{}},
		{"a first fetch", func(p *urlstate.Page) { p.State = urlstate.OK }, Changes{Pages: []int64{id}, LeadElsewhere: []int64{id}}},
		{"a new title", func(p *urlstate.Page) { p.Title = "new" }, Changes{Pages: []int64{id}}},
		{"an error", func(p *urlstate.Page) { p.State = urlstate.Error }, Changes{Pages: []int64{id}, Graph: true, PathsStale: true}},
	} {
		table.Edit(id, step.change)
		if diff := cmp.Diff(step.want, table.EndStep()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", step.name, diff)
		}
	}
}

func TestADeletedPageIsUnknownAlsoToItsVisit(t *testing.T) {
	table := New(sqlitetest.Open(t))
	gone, found := insert(table, "gone"), insert(table, "found")
	table.Edit(found.ID, func(p *urlstate.Page) { p.Via = gone.ID })
	table.Delete([]int64{gone.ID})
	if _, known := table.Visited(&visit.Visit{Page: gone.ID, URL: "gone"}); known || table.Load(found.ID).Via != 0 {
		t.Errorf("known: %v; the other page was found on %d", known, table.Load(found.ID).Via)
	}
}
