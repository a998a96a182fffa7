package inspector

import (
	"net/http"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/report"
)

// rowsPerScreen is the length of a list that has a screen to itself.
const rowsPerScreen = 50

type pageList struct {
	Filter report.Filter
	Pages  []report.Page
	Pager  pager
}

func (in *inspector) pages(r *http.Request) (screen, error) {
	query := r.URL.Query()
	l := pageList{Pager: newPager(r, "from", rowsPerScreen), Filter: report.Filter{
		Text: strings.TrimSpace(query.Get("text")), Host: strings.TrimSpace(query.Get("host")),
		State: query.Get("state"), Layer: query.Get("layer"), Role: query.Get("role"),
		Reason: query.Get("reason"), Order: query.Get("order"),
	}}
	var err error
	l.Pages, l.Pager.Total, err = report.Pages(r.Context(), in.db, l.Filter, l.Pager.Window)
	return screen{template: "pages", Title: "Pages", Section: "/pages", Data: l}, err
}
