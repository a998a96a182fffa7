package inspector

import (
	"context"
	"net/http"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

type hostList struct {
	Hosts []report.Host
	Pager pager
}

func (c *openCrawl) hostList(r *http.Request) (screen, error) {
	const title, section = "Hosts", "/hosts"
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	latest := c.hosts.get(ctx)
	if !latest.isReady() {
		return counting(title, section), latest.err
	}
	l := hostList{Pager: newPager(r, "from", rowsPerScreen)}
	l.Hosts = window(&l.Pager, latest.Value)
	return screen{template: "hosts", Title: title, Section: section, Data: l, freshness: latest.freshness(), pagers: []pager{l.Pager}}, nil
}
