package inspector

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tiercel-crawler/tiercel/internal/report"
)

// textPreview is the bytes of main text that are shown until all is asked for.
const textPreview = 20_000

type pageDetail struct {
	*report.Explanation
	Text          string
	TextIsCut     bool
	Change        diffTable
	In, Out       linkList
	Neighbourhood neighbourhood
	History       []report.Fetch
	HistoryPager  pager
}

type linkList struct {
	Of    string // the page's URL
	Links []report.Link
	Pager pager
	top   []report.Link // the first part, whichever is shown
}

// Capped reports whether there may be more links than can be listed.
func (l linkList) Capped() bool { return l.Pager.Total == report.MaxLinks }

func (in *inspector) page(r *http.Request) (screen, error) {
	const rows = 10
	page, err := report.Find(r.Context(), in.db, r.URL.Query().Get("url"))
	if err != nil {
		return screen{}, err
	}
	d := &pageDetail{HistoryPager: newPager(r, "fetches", rows)}
	d.In, d.Out = linkList{Of: page.URL, Pager: newPager(r, "in", rows)}, linkList{Of: page.URL, Pager: newPager(r, "out", rows)}

	group, ctx := errgroup.WithContext(r.Context())
	group.Go(func() (err error) {
		d.Explanation, err = report.Explain(ctx, in.db, page.ID)
		return err
	})
	group.Go(func() error {
		return cmp.Or(in.readLinks(ctx, page.ID, report.Inbound, &d.In), in.readLinks(ctx, page.ID, report.Outbound, &d.Out))
	})
	group.Go(func() (err error) {
		d.History, d.HistoryPager.Total, err = report.Fetches(ctx, in.db, page.ID, d.HistoryPager.Window)
		return cmp.Or(err, in.readText(ctx, page.ID, r.URL.Query().Has("whole"), d))
	})
	if err := group.Wait(); err != nil {
		return screen{}, err
	}
	d.Neighbourhood = drawNeighbourhood(page, d.In.top, d.Out.top)
	return screen{template: "page", Title: cmp.Or(page.Title, page.URL), Section: "/pages", Data: d}, nil
}

func (in *inspector) readLinks(ctx context.Context, id int64, direction report.Direction, l *linkList) (err error) {
	l.Links, l.Pager.Total, err = report.Links(ctx, in.db, id, direction, l.Pager.Window)
	if l.top = l.Links; err == nil && l.Pager.Offset > 0 {
		l.top, _, err = report.Links(ctx, in.db, id, direction, report.Window{Limit: l.Pager.Limit})
	}
	return err
}

func (in *inspector) readText(ctx context.Context, id int64, whole bool, d *pageDetail) (err error) {
	if d.Text, err = report.Text(ctx, in.db, id); err != nil || d.Text == "" {
		return err
	}
	if d.TextIsCut = !whole && len(d.Text) > textPreview; d.TextIsCut {
		d.Text = strings.ToValidUTF8(d.Text[:textPreview], "")
	}
	change, err := report.LastChange(ctx, in.db, id)
	d.Change = sideBySide(change)
	return err
}
