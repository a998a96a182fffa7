package frontier

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Redirects finds the URLs that pages redirect to, and notices loops.
type Redirects struct {
	*tables
	admission *Admission
	loops     loopTries
}

// Follow adds the target of a page that redirects. If the redirect
// closes a loop, it has the loop tried again or makes the page an error.
func (r *Redirects) Follow(p, before *urlstate.Page, v *visit.Visit) {
	p.RedirectTo = r.admission.discoverRedirectTarget(p, v.Location)
	loop := r.db.IDs(`
		WITH RECURSIVE onward(id) AS (
			SELECT ?1 UNION SELECT redirect_to FROM onward JOIN _page USING (id) WHERE state = {state.redirect} AND id <> ?2)
		SELECT id FROM onward WHERE EXISTS (SELECT 1 FROM onward WHERE id = ?2)`, p.RedirectTo, p.ID)

	// When a page has just moved, what is stored of its new address may be from before the move.
	moved := before.Answered() && p.RedirectTo != before.RedirectTo
	setsState := len(v.Cookies) > 0 || v.SentCookie || v.ExactLocation != ""
	toItself := p.RedirectTo == p.ID
	switch {
	case len(loop) == 0:
		if moved {
			r.recheckError(p.RedirectTo)
		}
	case moved && !toItself:
		r.requeue(slices.DeleteFunc(loop, func(id int64) bool { return id == p.ID })...)
	case setsState && !toItself && r.loops.mayRetry(loop):
		// A site that insists on a cookie or a dropped parameter sets it at another URL, and sends the visitor back.
		r.requeue(p.RedirectTo)
	default:
		p.LoopsTo = p.RedirectTo
		p.Become(urlstate.Error, "a redirect loop, through "+v.Location)
	}
}

func (r *Redirects) requeue(redirects ...int64) {
	for _, id := range redirects {
		r.pages.Edit(id, func(p *urlstate.Page) { r.admission.enqueue(p, urlstate.Immediate) })
	}
}

// NoteDocument records that a page has proved to be a document, so any loop through it has ended.
func (r *Redirects) NoteDocument(p *urlstate.Page) {
	r.loops.reset(p.ID)
}

// loopTries counts the tries at loops of redirects, by page. The pages of a loop share one count.
type loopTries map[int64]*int

// mayRetry counts a try at a loop, and reports whether it is within the limit.
func (l loopTries) mayRetry(loop []int64) bool {
	const maxCounted = 10_000
	tries := l[loop[0]]
	if tries == nil {
		tries = new(int)
		if len(l) > maxCounted {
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
	tries := l[page]
	if tries != nil {
		*tries = 0
	}
}

// Look has a URL fetched that a page's redirects lead to, last that of via, while they are not
// believed yet. It reports false if the scope forbids that. AnyHost lifts scope.hosts.
// A URL that is not in the crawl stays out of it: its next review takes it from the backlog.
func (r *Redirects) Look(from *urlstate.Page, via int64, url string, anyHost bool) (ok bool) {
	id, known := r.pages.Find(url)
	if known && r.pages.RecheckWhere(urlstate.RecheckEvidence, `id = ?`, id) > 0 {
		return true
	}
	candidate := r.admission.candidate(&urlstate.Page{URL: url, Found: urlstate.FoundRedirect, Depth: from.Depth})
	candidate.InSeedArea, candidate.Seed = candidate.InSeedArea || anyHost, from.Found.Seed()
	verdict, _ := scope.Judge(&r.settings.Scope, candidate)
	if verdict != scope.Admitted {
		return false
	}
	if !known {
		id, _ = r.admission.discover(url, discovery{found: urlstate.FoundNoMore, depth: scope.Unlinked})
	}
	r.pages.Edit(id, func(p *urlstate.Page) {
		if p.Answered() {
			return // it has left the scope, and keeps what it has
		}
		if p.State != urlstate.Queued {
			p.Recheck = urlstate.RecheckLook
		}
		if p.Found == urlstate.FoundNoMore {
			p.Via = via
		}
		r.admission.enqueue(p, urlstate.Immediate)
		ok = true
	})
	return ok
}
