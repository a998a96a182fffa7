package outage

import (
	"net/http"
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/text/notice"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// oftenChanged is the number of changes from which a page's new text is no surprise.
const oftenChanged = 3

// answer is a visit as evidence. Its fate may change when later answers come.
type answer struct {
	effect
	page   urlstate.Page // as it was before
	had    stored
	origin string

	start, end  time.Time
	status      int
	location    string
	title       string
	fingerprint dedup.Fingerprint
	text        notice.Signature // if it is new

	failure bool // the page would keep its content through it
	passing bool // such a failure as any site has now and then
	routine bool // a new text is no surprise, as on a page that is rewritten all the time
	early   bool // the page was fetched before its time, only as evidence

	doubt
	trail
}

func (g *Guard) newAnswer(v *visit.Visit, before *urlstate.Page, t *urlstate.Transition) *answer {
	had := g.loadStored(before.ID)
	a := &answer{
		effect: effectOf(before, had, v, t), page: *before, had: had, origin: weburl.Origin(v.URL),
		start: v.Started, end: v.Started.Add(v.Elapsed), status: v.Status, location: v.Location,
		failure: t.Effect == urlstate.StoreFailure && t.Page.Answered(),
	}
	firstRefusal := a.isRefusal() && t.Page.Failures == 1
	isNotable := a.unclear || firstRefusal || t.Page.Failures == urlstate.LastingFailures
	a.passing = a.failure && !isNotable
	if v.Document != nil {
		a.title, a.fingerprint = v.Document.Title, v.Document.Fingerprint
	}
	if a.fate == Changed && v.Document != nil {
		a.text = notice.SignatureOf(v.Document.Text, v.URL)
		a.routine = isRoutine(before, had.textBytes, len(v.Document.Text))
	}
	return a
}

func (g *Guard) loadStored(page int64) (s stored) {
	var fingerprint int64
	g.db.Get(`
		SELECT EXISTS (SELECT 1 FROM _document WHERE page = p.id),
			(SELECT canonical <> p.id AND content = c.id FROM _class WHERE id = c.class), c.class, c.fingerprint, c.sketch,
			(SELECT octet_length(text) FROM _text WHERE id = p.text),
			p.read_with IS NOT NULL AND (SELECT text GLOB '*[0-9]*' FROM _text WHERE id = p.text),
			p.read_with IS NOT NULL AND EXISTS (SELECT 1 FROM _unmatched_selector WHERE page = p.id),
			iif(?2, 0, (SELECT count(*) FROM _link WHERE source = p.id) + (SELECT count(*) FROM _entry WHERE listing = p.id)),
			(SELECT url FROM _page WHERE id = ifnull(p.redirect_to, p.loops_to)), (SELECT tries FROM _held_page WHERE page = p.id)
		FROM _page p LEFT JOIN _content c ON c.id = p.content WHERE p.id = ?1`, sqlite.Args{page, g.settings.Scope.KeepUnlinked},
		&s.document, &s.exactCopy, &s.class, &fingerprint, (*[]byte)(&s.sketch), &s.textBytes, &s.hasFigure,
		&s.unmatched, &s.links, &s.target, &s.tries)
	s.fingerprint = dedup.Fingerprint(fingerprint)
	return s
}

// isRoutine reports whether a page changes at most visits, and has kept its length, as a notice would not.
func isRoutine(before *urlstate.Page, oldBytes, newBytes int) bool {
	keepsChanging := before.ChangeCount >= oftenChanged && 2*before.ChangeCount >= before.FetchCount
	return keepsChanging && 4*min(oldBytes, newBytes) >= 3*max(oldBytes, newBytes)
}

// isRefusal reports whether a failure comes from a server that works, and turns us away.
func (a *answer) isRefusal() bool {
	isBusy := a.status == http.StatusTooManyRequests || a.status >= http.StatusInternalServerError
	return a.failure && a.status != 0 && !isBusy
}

// isLoss leaves out passing failures.
func (a *answer) isLoss() bool { return a.fate == Lost && !a.passing }

// sharesTextWith reports whether two pages now give one new text. Copies say nothing by staying alike.
func (a *answer) sharesTextWith(other *answer) bool {
	if a.text == nil || other.text == nil {
		return false
	}
	isOnePage := a.page.ID == other.page.ID || slices.Contains(a.targets, other.page.URL) || slices.Contains(other.targets, a.page.URL)
	wereCopies := a.had.class != 0 && a.had.class == other.had.class
	return !isOnePage && !wereCopies && !a.mayMirror(other) && a.readsLike(other)
}

// mayMirror reports whether one of two pages may have lagged behind the other, and so was no copy
// of it. A mirror is known by its title, which a portal would replace.
func (a *answer) mayMirror(other *answer) bool {
	haveOneTitle := a.title != "" && a.title == other.title
	keepTitles := a.title == a.page.Title && other.title == other.page.Title
	oneHasChanged := a.page.ChangeCount+other.page.ChangeCount > 0
	return a.origin != other.origin && haveOneTitle && keepTitles && oneHasChanged
}

func (a *answer) readsLike(other *answer) bool {
	return a.fingerprint == other.fingerprint || a.text.Resembles(other.text)
}

// isOfAKindWith reports whether a page's new answer is neither sound, nor worse than an earlier one.
func (a *answer) isOfAKindWith(earlier *answer) bool {
	return a.fate != Kept && (a.fate != Lost || earlier.fate == Lost)
}

// repeats reports whether a page has answered as it did earlier.
func (a *answer) repeats(earlier *answer) bool {
	if !a.isOfAKindWith(earlier) || a.status != earlier.status || a.location != earlier.location {
		return false
	}
	return a.location != "" || a.readsLike(earlier)
}
