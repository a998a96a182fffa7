package report

import (
	"context"

	"github.com/tiercel-crawler/tiercel/storage"
)

// HostCopy is a row of the view host_copies: what one host has in common with another.
type HostCopy struct {
	Host      string `json:"host"`
	OtherHost string `json:"other_host"`
	Shared    int    `json:"shared"`
	Share     Share  `json:"share"`
	First     int    `json:"first"`
	Canonical int    `json:"canonical"`
}

// HostCopies returns the pairs of hosts that share most classes first. Each pair has two rows, one after the other.
func HostCopies(ctx context.Context, db *storage.DB, w Window) (rows []HostCopy, total int, err error) {
	r := newReader(ctx, db)
	rows = list(r, func(c *HostCopy) []any {
		return []any{&c.Host, &c.OtherHost, &c.Shared, &c.Share, &c.First, &c.Canonical}
	},
		`SELECT host, other_host, shared, share, first, canonical FROM host_copies`+w.sql())
	return rows, r.total(w, len(rows), `SELECT count(*) FROM host_copies`), r.err
}
