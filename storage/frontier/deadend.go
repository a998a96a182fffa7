package frontier

import (
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/text/notice"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const (
	// recentSteps is how many steps in a row must bring nothing new. A calendar
	// repeats its words after twelve pages, and this is twice that.
	recentSteps = 24
	// chainLag is how many of the latest steps may link to pages that are still queued.
	chainLag = 4

	// To keep the cost low, only one page in shortCheckEvery is tested, against as
	// many steps before the recent ones. One in longCheckEvery is tested against
	// longLookback steps, which finds a text that rotates with a long cycle.
	shortCheckEvery = 8
	longCheckEvery  = 64
	longLookback    = 2048

	// From templateSteps on, a brief page is not new just because some of its words are.
	templateSteps = 1024
)

// isDeadEnd reports whether a page is deep in a chain that brings nothing new:
// its last steps, and the pages found on them, only repeat the steps before,
// digits aside. Copies of pages elsewhere do not count, so mirrors are crawled whole.
func isDeadEnd(db *sqlite.Conn, p *urlstate.Page) bool {
	steps, lookback := p.Depth%scope.Unlinked, 2*recentSteps
	if steps < lookback || steps%shortCheckEvery != 0 {
		return false
	}
	if steps%longCheckEvery == 0 {
		lookback = longLookback
	}
	old := earlierSteps{shapes: map[int64]bool{}, classes: map[int64]bool{}, templates: map[template]bool{}}
	for scan := range db.Rows(`
		WITH RECURSIVE chain(id, step) AS (
			SELECT ?1, 1
			UNION ALL SELECT via, step + 1 FROM chain JOIN _page USING (id) WHERE step < ?2 AND via IS NOT NULL
		), seen(id, step, in_chain) AS (
			SELECT id, step, true FROM chain
			UNION ALL SELECT target, step, false FROM chain JOIN _link ON source = chain.id
				JOIN _page ON _page.id = target AND via = chain.id
			WHERE step <= ?3 AND target NOT IN (SELECT id FROM chain)
		)
		SELECT step, state, shape, class, title,
			iif(?4 AND in_chain AND step <= ?3 AND shape, (SELECT text FROM _text WHERE id = _page.text), '')
		FROM seen JOIN _page USING (id) LEFT JOIN _content ON _content.id = _page.content
		ORDER BY step DESC`, p.Via, lookback, 2*recentSteps, steps >= templateSteps) {
		var (
			step  int
			state urlstate.State
			page  chainPage
		)
		scan(&step, &state, &page.shape, &page.class, &page.title, &page.briefText)
		switch {
		case step > recentSteps:
			old.add(page)
		case state == urlstate.Queued && step > chainLag:
			return false // too early to tell
		case old.lack(page):
			return false
		}
	}
	return true
}

// chainPage is a step of a chain, or a page that was found on one.
type chainPage struct {
	shape, class int64
	title        string
	briefText    string // only of a step from templateSteps on
}

// template is a title together with a sentence below the headline, both without
// their digits: "Events in May" and "Nothing is planned". A calendar keeps these
// around a quotation that never repeats. A gallery or a book has none that lasts.
type template struct{ title, line string }

func (p chainPage) templates() (templates []template) {
	const minWords = 3
	_, belowHeadline, _ := strings.Cut(p.briefText, "\n")
	for line := range strings.Lines(belowHeadline) {
		gist := notice.Gist(line, "")
		if strings.Count(gist, " ") >= minWords {
			templates = append(templates, template{notice.Gist(p.title, ""), gist})
		}
	}
	return templates
}

// earlierSteps is what a chain has brought before its recent steps.
type earlierSteps struct {
	shapes, classes map[int64]bool
	templates       map[template]bool
}

func (e earlierSteps) add(p chainPage) {
	e.shapes[p.shape], e.classes[p.class] = p.shape != 0, p.class != 0
	for _, t := range p.templates() {
		e.templates[t] = true
	}
}

// lack reports whether a page has something that the earlier steps do not.
func (e earlierSteps) lack(p chainPage) bool {
	for _, t := range p.templates() {
		if e.templates[t] {
			return false
		}
	}
	hasContent := p.shape != 0 || p.class != 0
	return hasContent && !e.shapes[p.shape] && !e.classes[p.class]
}
