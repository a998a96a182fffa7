package inspector

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// rowsPerScreen is the length of a list that has a screen to itself.
const rowsPerScreen = 50

type pageList struct {
	Filter report.Filter
	Pages  []report.Page
	Pager  pager
}

func (c *openCrawl) pages(r *http.Request) (screen, error) {
	l := pageList{Pager: newPager(r, "from", rowsPerScreen), Filter: filterOf(r.URL.Query())}
	var err error
	l.Pages, l.Pager.Total, err = report.Pages(r.Context(), c.db, l.Filter, l.Pager.Window)
	return screen{template: "pages", Title: "Pages", Section: "/pages", Data: l, pagers: []pager{l.Pager}}, err
}

func filterOf(query url.Values) report.Filter {
	return report.Filter{
		Text: strings.TrimSpace(query.Get("text")), Host: strings.TrimSpace(query.Get("host")),
		State: query.Get("state"), Layer: query.Get("layer"), Role: query.Get("role"),
		Reason: query.Get("reason"), Order: query.Get("order"),
	}
}
