// Package reach finds the shortest path from a seed to each page, over the links,
// redirects and sitemaps that are stored now. Discovery alone can only shorten a path.
package reach

import (
	"context"
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Step is the link, redirect or sitemap entry by which a page is reached.
type Step struct {
	Via     int64
	Depth   int32
	Found   urlstate.Found
	Reached bool
}

// Paths holds the last step of the path to each page. It takes 16 bytes for a URL.
type Paths struct {
	// Last is the highest id that a page had when the walk began.
	Last int64

	followNofollow bool
	steps          []Step            // by page id
	feeds          map[int64][]int64 // by the page that declared them first, which is all that is stored of that
	level, next    []int64           // the pages to go on from, at this depth and the next
}

// Walk follows all paths from the seeds, and then from the sitemaps that robots.txt names.
func Walk(ctx context.Context, db *sqlite.Conn, followNofollow bool) (*Paths, error) {
	p := &Paths{Last: db.Int(`SELECT max(id) FROM _page`), followNofollow: followNofollow, feeds: map[int64][]int64{}}
	var seeds, sitemaps []int64
	for from := int64(0); from < p.Last && ctx.Err() == nil; from += sqlite.ReadChunk {
		// A site that a seed has moved to must not be lost when the old address stops answering.
		for scan := range db.Rows(`
			SELECT id, found, via FROM _page p WHERE id > ? AND id <= ? AND (
				found IN ({found.seed}, {found.guessed_seed}, {found.crawler})
				OR found = {found.seed_redirect} AND (SELECT state FROM _page WHERE id = p.via) <> {state.redirect}
				OR found IN ({found.link}, {found.comment_feed}) AND kind = {kind.listing})`, from, from+sqlite.ReadChunk) {
			var (
				id, via int64
				found   urlstate.Found
			)
			switch scan(&id, &found, &via); {
			case found.Seed():
				seeds = append(seeds, id)
			case found == urlstate.FoundByCrawler:
				sitemaps = append(sitemaps, id)
			default:
				p.feeds[via] = append(p.feeds[via], id)
			}
		}
	}
	p.start(ctx, db, seeds)
	p.start(ctx, db, sitemaps)
	if err := db.Err(); err != nil {
		return nil, err
	}
	return p, ctx.Err()
}

// LastStep returns the last step of the shortest path to a page.
func (p *Paths) LastStep(page int64) Step {
	if page >= int64(len(p.steps)) {
		return Step{}
	}
	return p.steps[page]
}

// start takes pages as reached by the step that is stored for them, and follows all that they lead to.
func (p *Paths) start(ctx context.Context, db *sqlite.Conn, roots []int64) {
	for _, page := range roots {
		if !p.LastStep(page).Reached {
			var step Step
			db.Get(`SELECT via, depth, found FROM _page WHERE id = ?`, sqlite.Args{page}, &step.Via, &step.Depth, &step.Found)
			p.offer(page, step, &p.level)
		}
	}
	for len(p.level) > 0 && ctx.Err() == nil {
		for i := 0; i < len(p.level) && ctx.Err() == nil; i++ { // redirects add to the level
			p.follow(db, p.level[i])
		}
		p.level, p.next = p.next, nil
	}
}

func (p *Paths) follow(db *sqlite.Conn, page int64) {
	var (
		redirect, declared int64
		links, entries     string // a row for each would cost several times as much
	)
	db.Get(`
		SELECT redirect_to, declared,
			CASE WHEN state = {state.ok} THEN (
				SELECT group_concat(target) FROM _link WHERE source = p.id
				AND (NOT nofollow OR ?2 OR (SELECT found FROM _page WHERE id = target) = {found.nofollow})) END,
			CASE WHEN kind = {kind.listing} THEN (
				SELECT group_concat(iif(e.kind = {kind.listing}, -e.id, e.id)) FROM _entry CROSS JOIN _page e ON e.id = _entry.page
				WHERE listing = p.id) END
		FROM _page p WHERE id = ?1`, sqlite.Args{page, p.followNofollow}, &redirect, &declared, &links, &entries)

	depth := p.LastStep(page).Depth
	beside := func(target int64, how urlstate.Found) {
		p.offer(target, Step{Via: page, Depth: depth, Found: how}, &p.level)
	}
	below := func(target int64, how urlstate.Found) {
		p.offer(target, Step{Via: page, Depth: depth + 1, Found: how}, &p.next)
	}
	beside(redirect, urlstate.FoundRedirect)
	for _, target := range append(parseIDs(db, links), p.feeds[page]...) {
		below(target, urlstate.FoundLink)
	}
	below(declared, urlstate.FoundCanonical)
	for _, entry := range parseIDs(db, entries) {
		if entry < 0 { // a sitemap within an index is no deeper than the index
			beside(-entry, urlstate.FoundListing)
		} else {
			below(entry, urlstate.FoundListing)
		}
	}
}

// offer takes a step to a page if it is the first or the shortest, and then queues the page.
func (p *Paths) offer(page int64, step Step, queue *[]int64) {
	known := p.LastStep(page)
	isNoShorter := known.Reached && known.Depth <= step.Depth
	if page == 0 || isNoShorter {
		return
	}
	missing := int(max(page, p.Last)) + 1 - len(p.steps)
	if missing > 0 {
		p.steps = append(p.steps, make([]Step, missing)...)
	}
	step.Reached = true
	p.steps[page], *queue = step, append(*queue, page)
}

func parseIDs(db *sqlite.Conn, list string) (ids []int64) {
	for number := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		id, err := strconv.ParseInt(number, 10, 64)
		db.Fail(err)
		ids = append(ids, id)
	}
	return ids
}
