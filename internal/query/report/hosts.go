package report

import (
	"context"

	"github.com/tiercel-crawler/tiercel/storage"
)

// Host is a row of the view hosts.
type Host struct {
	Name       string `json:"host"`
	Pages      int    `json:"pages"`
	Documents  int    `json:"documents"`
	Copies     int    `json:"copies"`
	Queued     int    `json:"queued"`
	Redirects  int    `json:"redirects"`
	Errors     int    `json:"errors"`
	Blocked    int    `json:"blocked"`
	DomainRank Rank   `json:"domain_rank,omitzero"`
	PageRank   Rank   `json:"pagerank,omitzero"` // the sum of its pages'
	// Failing counts the pages that are kept through a failure.
	Failing int `json:"failing"`
	// Held says that one of its sites is held through an outage.
	Held bool `json:"held"`
}

// Hosts returns the hosts that have been crawled, largest first.
func Hosts(ctx context.Context, db *storage.DB) ([]Host, error) {
	r := newReader(ctx, db)
	hosts := list(r, func(h *Host) []any {
		return []any{&h.Name, &h.Pages, &h.Documents, &h.Copies, &h.Queued, &h.Redirects, &h.Errors, &h.Blocked, &h.DomainRank, &h.PageRank}
	}, `SELECT host, pages, documents, copies, queued, redirects, errors, blocked, ifnull(domain_rank, 0), ifnull(pagerank, 0) FROM hosts`)

	var (
		name  string
		pages int
	)
	failing, held := map[string]int{}, map[string]bool{}
	r.each(`SELECT (SELECT name FROM _hosts WHERE id = host_id), count(*) FROM _pages WHERE failing GROUP BY host_id`,
		nil, []any{&name, &pages}, func() { failing[name] = pages })
	for _, hold := range r.holds() {
		held[hold.Host()] = true
	}
	for i, host := range hosts {
		hosts[i].Failing, hosts[i].Held = failing[host.Name], held[host.Name]
	}
	return hosts, r.err
}
