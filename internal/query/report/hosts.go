package report

import (
	"context"

	"github.com/tiercel-crawler/tiercel/storage"
)

// Host is a row of the view hosts.
type Host struct {
	Name      string `json:"host"`
	Pages     int    `json:"pages"`
	Documents int    `json:"documents"`
	Copies    int    `json:"copies"`
	Queued    int    `json:"queued"`
	Redirects int    `json:"redirects"`
	Errors    int    `json:"errors"`
	Blocked   int    `json:"blocked"`
}

// Hosts returns the hosts that have been crawled, largest first.
func Hosts(ctx context.Context, db *storage.DB) ([]Host, error) {
	r := newReader(ctx, db)
	hosts := list(r, func(h *Host) []any {
		return []any{&h.Name, &h.Pages, &h.Documents, &h.Copies, &h.Queued, &h.Redirects, &h.Errors, &h.Blocked}
	}, `SELECT host, pages, documents, copies, queued, redirects, errors, blocked FROM hosts`)
	return hosts, r.err
}
