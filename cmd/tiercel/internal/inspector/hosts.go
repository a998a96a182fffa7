package inspector

import (
	"context"
	"net/http"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

type hostList struct {
	Map   hostMap
	Hosts []report.Host
	Pager pager
}

func (c *openCrawl) hostList(r *http.Request) (screen, error) {
	const title, section, mapRows = "Hosts", "/hosts", 20
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	latest := c.hosts.get(ctx)
	if !latest.isReady() {
		return counting(title, section), latest.err
	}
	l := hostList{Map: drawHostMap(latest.Value, r.URL.Query().Get("around"), mapRows), Pager: newPager(r, "from", rowsPerScreen)}
	l.Hosts = window(&l.Pager, latest.Value.Hosts)
	return screen{template: "hosts", Title: title, Section: section, Data: l, freshness: latest.freshness(), pagers: []pager{l.Pager}}, nil
}
