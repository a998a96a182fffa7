package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/tiercel-crawler/tiercel/storage"
)

// HostGraph is the crawled hosts and what ties them together. Each list of ties has the strongest first.
type HostGraph struct {
	Hosts []Host // largest first
	// Links counts the links from one host to another that pass rank.
	Links []Tie
	// Copies counts the pages of one host whose canonical is on another.
	Copies []Tie
}

// Tie is a number of links or copies between two hosts.
type Tie struct {
	From, To string
	Count    int
}

// ReadHostGraph costs a pass over the pages and, if there are several hosts, one over the links.
func ReadHostGraph(ctx context.Context, db *storage.DB) (g HostGraph, err error) {
	if g.Hosts, err = Hosts(ctx, db); err != nil || len(g.Hosts) < 2 {
		return g, err
	}
	r := newReader(ctx, db)
	copies, links := tieCounts{}, tieCounts{}
	copies.add(r, `_copies_between_hosts`)
	// One long read would keep a running crawl's write-ahead log from being reused.
	const pagesPerRead = 5000
	lastPage := r.count(`SELECT ifnull(max(id), 0) FROM _pages`)
	for from := 0; from < lastPage; from += pagesPerRead {
		links.add(r, `_links_between_hosts WHERE source > ? AND source <= ?`, from, from+pagesPerRead)
	}

	var (
		id   int64
		name string
	)
	names := map[int64]string{}
	r.each(`SELECT id, name FROM _hosts WHERE crawled`, nil, []any{&id, &name}, func() { names[id] = name })
	g.Links, g.Copies = links.ties(names), copies.ties(names)
	return g, r.err
}

type hostPair struct{ from, to int64 }

type tieCounts map[hostPair]int

// add counts the rows of a view by their source_host and target_host.
func (counts tieCounts) add(r *reader, from string, params ...any) {
	var (
		pair hostPair
		rows int
	)
	r.each(`SELECT source_host, target_host, count(*) FROM `+from+` GROUP BY 1, 2`, params,
		[]any{&pair.from, &pair.to, &rows}, func() { counts[pair] += rows })
}

// ties leaves out the hosts that have no name in names.
func (counts tieCounts) ties(names map[int64]string) (ties []Tie) {
	for pair, count := range counts {
		if names[pair.from] != "" && names[pair.to] != "" {
			ties = append(ties, Tie{names[pair.from], names[pair.to], count})
		}
	}
	slices.SortFunc(ties, func(a, b Tie) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.To, b.To), cmp.Compare(a.From, b.From))
	})
	return ties
}
