package frontier

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// FollowRedirect adds the target of a page that redirects. If the redirect
// closes a loop, it has the loop tried again or makes the page an error.
func (f *Frontier) FollowRedirect(p, before *urlstate.Page, v *visit.Visit) {
	p.RedirectTo = f.discoverRedirectTarget(p, v.Location)
	loop := f.db.IDs(`
		WITH RECURSIVE onward(id) AS (
			SELECT ?1 UNION SELECT redirect_to FROM onward JOIN _page USING (id) WHERE state = {state.redirect} AND id <> ?2)
		SELECT id FROM onward WHERE EXISTS (SELECT 1 FROM onward WHERE id = ?2)`, p.RedirectTo, p.ID)

	// When a page has just moved, what is stored of its new address may be from before the move.
	moved := before.Answered() && p.RedirectTo != before.RedirectTo
	toItself := p.RedirectTo == p.ID
	switch {
	case len(loop) == 0:
		if moved {
			f.Pages.recheckError(p.RedirectTo)
		}
	case moved && !toItself:
		f.requeue(slices.DeleteFunc(loop, func(id int64) bool { return id == p.ID })...)
	case (len(v.Cookies) > 0 || v.SentCookie || v.ExactLocation != "") && !toItself && f.loops.mayRetry(loop):
		// A site that insists on a cookie or a dropped parameter sets it at another URL, and sends the visitor back.
		f.requeue(p.RedirectTo)
	default:
		p.LoopsTo = p.RedirectTo
		p.Become(urlstate.Error, "a redirect loop, through "+v.Location)
	}
}

func (f *Frontier) requeue(redirects ...int64) {
	for _, id := range redirects {
		f.Pages.Edit(id, func(p *urlstate.Page) { f.enqueue(p, urlstate.Immediate) })
	}
}

// NoteDocument records that a page has been fetched and is a document.
func (f *Frontier) NoteDocument(p *urlstate.Page) {
	f.Pages.NumberArrival(p)
	f.loops.reset(p.ID)
}

// discoverRedirectTarget treats the target as the page itself under another name.
func (f *Frontier) discoverRedirectTarget(p *urlstate.Page, target string) int64 {
	d := discovery{kind: p.Kind, found: urlstate.FoundRedirect, via: p.ID, depth: p.Depth, hops: p.Hops + 1, urgency: urlstate.Early}
	// A seed that has had content and now leads elsewhere for a while is parked or down.
	if p.Found.Seed() && (p.CheckedAt == 0 || !isDetour(p, target)) {
		d.found = urlstate.FoundSeedRedirect
		f.widenSeedArea(target)
	}
	id, _ := f.discover(target, d)
	return id
}

// loopTries counts the tries at loops of redirects, by page. The pages of a loop share one count.
type loopTries map[int64]*int

// mayRetry counts a try at a loop, and reports whether it is within the limit.
func (l loopTries) mayRetry(loop []int64) bool {
	const maxCounted = 10_000
	tries := l[loop[0]]
	if tries == nil {
		if tries = new(int); len(l) > maxCounted {
			clear(l)
		}
	}
	for _, id := range loop {
		l[id] = tries
	}
	*tries++
	return *tries <= 2*len(loop)
}

// reset starts the count of a page's loop again.
func (l loopTries) reset(page int64) {
	if tries := l[page]; tries != nil {
		*tries = 0
	}
}
