package inspector

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

type pageDetail struct {
	*report.Explanation
	Facts         *report.Facts // nil for a page that was not read
	Text          textPreview
	Change        diffTable
	Versions      []report.Version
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

func (c *openCrawl) page(r *http.Request) (screen, error) {
	const rows = 10
	page, err := report.Find(r.Context(), c.db, r.URL.Query().Get("url"))
	if err != nil {
		return screen{}, err
	}
	d := &pageDetail{HistoryPager: newPager(r, "fetches", rows)}
	d.In, d.Out = linkList{Of: page.URL, Pager: newPager(r, "in", rows)}, linkList{Of: page.URL, Pager: newPager(r, "out", rows)}

	group, ctx := errgroup.WithContext(r.Context())
	group.Go(func() (err error) {
		if d.Explanation, err = report.Explain(ctx, c.db, page.ID); err == nil {
			d.Facts, err = report.FactsOf(ctx, c.db, page.URL)
		}
		return err
	})
	group.Go(func() error {
		return cmp.Or(c.readLinks(ctx, page.ID, report.Inbound, &d.In), c.readLinks(ctx, page.ID, report.Outbound, &d.Out))
	})
	group.Go(func() (err error) {
		d.History, d.HistoryPager.Total, err = report.Fetches(ctx, c.db, page.ID, d.HistoryPager.Window)
		return cmp.Or(err, c.readText(r, page.ID, d))
	})
	group.Go(func() (err error) {
		d.Versions, err = report.Versions(ctx, c.db, page)
		return err
	})
	if err := group.Wait(); err != nil {
		return screen{}, err
	}
	d.Neighbourhood = drawNeighbourhood(page, d.In.top, d.Out.top)
	return screen{template: "page", Title: cmp.Or(page.Title, page.URL), Section: "/pages", Data: d, pagers: []pager{d.In.Pager, d.Out.Pager, d.HistoryPager}}, nil
}

func (c *openCrawl) readLinks(ctx context.Context, id int64, direction report.Direction, l *linkList) (err error) {
	l.Links, l.Pager.Total, err = report.Links(ctx, c.db, id, direction, l.Pager.Window)
	l.top = l.Links
	if err == nil && l.Pager.Offset > 0 {
		l.top, _, err = report.Links(ctx, c.db, id, direction, report.Window{Limit: l.Pager.Limit})
	}
	return err
}

func (c *openCrawl) readText(r *http.Request, id int64, d *pageDetail) error {
	text, err := report.Text(r.Context(), c.db, id)
	if err != nil {
		return err
	}
	d.Text = preview(r, text)
	change, err := report.LastChange(r.Context(), c.db, id)
	_, neverHadText := errors.AsType[*report.NoTextError](err)
	if neverHadText {
		return nil
	}
	d.Change = sideBySide(r, change)
	return err
}
