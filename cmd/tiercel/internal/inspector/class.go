package inspector

import (
	"cmp"
	"context"
	"net/http"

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
	Members   []member
	Pager     pager
	Elections []report.Election
	// MayBePruned says that the canonical is old enough for an election of it to have been forgotten.
	MayBePruned bool
	Diff        diffTable
	// WholePages says that Diff covers all text, since the main texts are the same.
	WholePages bool
}

type member struct {
	report.Copy
	Length, ThresholdAt percent
	Compared            bool
}

// class shows the class of a page. If that is a copy, it is the one compared with the canonical.
func (c *openCrawl) class(r *http.Request) (screen, error) {
	const rows, maxElections = 30, 50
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
	if d.MayBePruned, err = report.OutlivesHistory(ctx, c.db, d.Canonical.ID); err != nil {
		return screen{}, err
	}

	if page.ID == d.Canonical.ID && len(d.Copies) > 0 {
		page = mostTelling(d.Copies)
	}
	if page.ID != d.Canonical.ID {
		comparison, wholePages, err := c.compareWithCanonical(ctx, d.Canonical, page)
		if err != nil {
			return screen{}, err
		}
		d.Diff, d.WholePages = sideBySide(r, comparison), wholePages
		if wholePages {
			d.Diff.Arguments = nil // no command compares those
		}
	}
	d.drawMembers(page)
	return screen{template: "class", Title: cmp.Or(d.Canonical.Title, d.Canonical.URL), Section: "/classes", Data: d, pagers: []pager{d.Pager}}, nil
}

// mostTelling returns the first near copy, since an exact one has no difference to show.
func mostTelling(copies []report.Copy) report.Page {
	for _, c := range copies {
		if c.Duplicate == "near" {
			return c.Page
		}
	}
	return copies[0].Page
}

// compareWithCanonical goes on to the whole pages if a near copy's main text is the same.
func (c *openCrawl) compareWithCanonical(ctx context.Context, canonical, page report.Page) (_ report.Comparison, wholePages bool, _ error) {
	comparison, err := report.Compare(ctx, c.db, canonical.ID, page.ID)
	differsElsewhere := comparison.Same && page.Duplicate == "near"
	if err != nil || !differsElsewhere {
		return comparison, false, err
	}
	comparison, err = report.CompareWholePages(ctx, c.db, canonical, page)
	return comparison, true, err
}

// drawMembers gives each member a bar for its rank, and each copy that could take over a line
// at the rank that it needs. That differs between copies on different domains.
func (d *classDetail) drawMembers(compared report.Page) {
	const headroom = 1.08
	members := append([]report.Copy{{Page: d.Canonical}}, d.Copies...)
	var highest report.Rank
	for i := range members {
		if members[i].Yields != "" {
			members[i].Threshold = 0
		}
		highest = max(highest, members[i].Rank, members[i].Threshold)
	}
	for _, p := range members {
		d.Members = append(d.Members, member{p, share(p.Rank, headroom*highest), share(p.Threshold, headroom*highest), p.ID == compared.ID})
	}
}
