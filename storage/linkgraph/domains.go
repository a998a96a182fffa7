package linkgraph

import (
	"context"
	"maps"
	"slices"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Domains is the graph of the crawled registrable domains, with one link for each pair. A page's PageRank
// says little between sites, since one that links only to itself keeps all its rank. This says who is cited.
type Domains struct {
	names []string
	// ofPage has, by page id, 1 more than the number of the domain that a link to the
	// page counts for, or 0 if that is not crawled. It is empty if there is only one domain.
	ofPage []int32
	links  []map[int32]bool // by source
}

// readDomains covers the pages up to an id, in short transactions.
func readDomains(ctx context.Context, db *sqlite.Conn, last int64) *Domains {
	d := &Domains{names: sqlite.Column[string](db, `SELECT DISTINCT domain FROM _host WHERE crawled ORDER BY 1`)}
	if len(d.names) < 2 {
		return d
	}
	d.ofPage, d.links = make([]int32, last+1), make([]map[int32]bool, len(d.names))
	for from := int64(0); from < last && ctx.Err() == nil; from += sqlite.ReadChunk {
		for scan := range db.Rows(`
			SELECT p.id, h.domain FROM _page p
			CROSS JOIN _host h ON h.id = ifnull((SELECT host FROM _page WHERE id = p.lands_on), p.host)
			WHERE p.id > ? AND p.id <= ?`, from, min(from+sqlite.ReadChunk, last)) {
			var (
				id   int64
				name string
			)
			scan(&id, &name)
			number, isCrawled := slices.BinarySearch(d.names, name)
			if isCrawled {
				d.ofPage[id] = int32(number) + 1
			}
		}
	}
	return d
}

// noteLink takes the ids of two pages.
func (d *Domains) noteLink(source, target int64) {
	if max(source, target) >= int64(len(d.ofPage)) {
		return
	}
	from, to := d.ofPage[source]-1, d.ofPage[target]-1
	if from == to || min(from, to) < 0 {
		return
	}
	if d.links[from] == nil {
		d.links[from] = map[int32]bool{}
	}
	d.links[from][to] = true
}

// Len returns the number of domains.
func (d *Domains) Len() int { return len(d.names) }

// Edges calls add for each domain, in order, with those that it links to. They are known once the pages' edges have been read.
func (d *Domains) Edges(add func(source int32, targets []int32)) {
	for source, targets := range d.links {
		add(int32(source), slices.Collect(maps.Keys(targets)))
	}
}

// StoreDomains writes the domains' ranks that have moved.
func (r *Ranks) StoreDomains(d *Domains, ranks []float64) {
	for number, name := range d.names {
		r.db.Exec(`INSERT INTO _domain_rank VALUES (?1, ?2) ON CONFLICT DO UPDATE SET rank = ?2 WHERE abs(rank - ?2) > ?3 * ?2`,
			name, ranks[number], rankPrecision)
	}
}
