package inspector

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

type classList struct {
	report.Content
	List  []report.Class
	Pager pager
}

func (c *openCrawl) classes(r *http.Request) (screen, error) {
	const classesPerScreen, copiesShown = 25, 2
	l := classList{Pager: newPager(r, "from", classesPerScreen)}
	for class, err := range report.Classes(r.Context(), c.db, l.Pager.Window, report.Window{Limit: copiesShown}) {
		if err != nil {
			return screen{}, err
		}
		l.List = append(l.List, class)
	}
	var err error
	l.Content, err = report.ReadContent(r.Context(), c.db)
	l.Pager.Total = l.Shared
	return screen{template: "classes", Title: "Duplicates", Section: "/classes", Data: l, pagers: []pager{l.Pager}}, err
}

type classDetail struct {
	report.Class
	Members     []member
	ThresholdAt percent
	Pager       pager
	Elections   []report.Election
	Diff        diffTable
	// WholePages says that Diff covers all text, since the main texts are the same.
	WholePages bool
}

type member struct {
	report.Copy
	Length   percent
	Compared bool
}

// class shows the class of a page. If that is a copy, it is the one compared with the canonical.
func (c *openCrawl) class(r *http.Request) (screen, error) {
	const rows, maxElections, headroom = 30, 50, 1.08
	ctx := r.Context()
	page, err := report.Find(ctx, c.db, r.URL.Query().Get("url"))
	if err != nil {
		return screen{}, err
	}
	d := classDetail{Pager: newPager(r, "from", rows)}
	if d.Class, err = report.ClassOf(ctx, c.db, page.ID, d.Pager.Window); err != nil {
		return screen{}, err
	}
	d.Pager.Total = d.Size - 1
	if d.Elections, err = report.Elections(ctx, c.db, d.Canonical.ID, maxElections); err != nil {
		return screen{}, err
	}

	if page.ID == d.Canonical.ID && len(d.Copies) > 0 {
		page = d.Copies[max(slices.IndexFunc(d.Copies, func(p report.Copy) bool { return p.Duplicate == "near" }), 0)].Page
	}
	if page.ID != d.Canonical.ID {
		comparison, err := report.Compare(ctx, c.db, d.Canonical.ID, page.ID)
		if d.WholePages = comparison.Same && page.Duplicate == "near"; d.WholePages && err == nil {
			comparison, err = report.CompareWholePages(ctx, c.db, d.Canonical, page)
		}
		if err != nil {
			return screen{}, err
		}
		d.Diff = sideBySide(comparison)
	}

	members := append([]report.Copy{{Page: d.Canonical}}, d.Copies...)
	highest := slices.MaxFunc(members, func(a, b report.Copy) int { return cmp.Compare(a.Rank, b.Rank) })
	if !d.RankDecides {
		d.Threshold = 0
	}
	scale := headroom * max(highest.Rank, d.Threshold)
	d.ThresholdAt = share(d.Threshold, scale)
	for _, p := range members {
		d.Members = append(d.Members, member{p, share(p.Rank, scale), p.ID == page.ID})
	}
	return screen{template: "class", Title: cmp.Or(d.Canonical.Title, d.Canonical.URL), Section: "/classes", Data: d, pagers: []pager{d.Pager}}, nil
}
