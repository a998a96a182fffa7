package inspector

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/report"
)

type classList struct {
	report.Content
	List  []report.Class
	Pager pager
}

func (in *inspector) classes(r *http.Request) (screen, error) {
	const classesPerScreen, copiesShown = 25, 2
	l := classList{Pager: newPager(r, "from", classesPerScreen)}
	for class, err := range report.Classes(r.Context(), in.db, l.Pager.Window, report.Window{Limit: copiesShown}) {
		if err != nil {
			return screen{}, err
		}
		l.List = append(l.List, class)
	}
	var err error
	l.Content, err = report.ReadContent(r.Context(), in.db)
	l.Pager.Total = l.Shared
	return screen{template: "classes", Title: "Duplicates", Section: "/classes", Data: l}, err
}

type classDetail struct {
	report.Class
	Members     []member
	ThresholdAt percent
	Pager       pager
	Elections   []report.Election
	Diff        diffTable
}

type member struct {
	report.Page
	Length   percent
	Compared bool
}

// class shows the class of a page. If that is a copy, it is the one compared with the canonical.
func (in *inspector) class(r *http.Request) (screen, error) {
	const rows, maxElections, headroom = 30, 50, 1.08
	ctx := r.Context()
	page, err := report.Find(ctx, in.db, r.URL.Query().Get("url"))
	if err != nil {
		return screen{}, err
	}
	d := classDetail{Pager: newPager(r, "from", rows)}
	if d.Class, err = report.ClassOf(ctx, in.db, page.ID, d.Pager.Window); err != nil {
		return screen{}, err
	}
	d.Pager.Total = d.Size - 1
	if d.Elections, err = report.Elections(ctx, in.db, d.Canonical.ID, maxElections); err != nil {
		return screen{}, err
	}

	if page.ID == d.Canonical.ID && len(d.Copies) > 0 {
		page = d.Copies[max(slices.IndexFunc(d.Copies, func(p report.Page) bool { return p.Duplicate == "near" }), 0)]
	}
	if page.ID != d.Canonical.ID {
		comparison, err := report.Compare(ctx, in.db, d.Canonical.ID, page.ID)
		if err != nil {
			return screen{}, err
		}
		d.Diff = sideBySide(comparison)
	}

	members := append([]report.Page{d.Canonical}, d.Copies...)
	highest := slices.MaxFunc(members, func(a, b report.Page) int { return cmp.Compare(a.Rank, b.Rank) })
	scale := headroom * max(highest.Rank, d.Threshold)
	d.ThresholdAt = share(d.Threshold, scale)
	for _, p := range members {
		d.Members = append(d.Members, member{p, share(p.Rank, scale), p.ID == page.ID})
	}
	return screen{template: "class", Title: cmp.Or(d.Canonical.Title, d.Canonical.URL), Section: "/classes", Data: d}, nil
}
