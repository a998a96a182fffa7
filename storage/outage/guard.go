package outage

import (
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

const (
	// quietAfter is how long after a site's last answer it may be down unnoticed.
	quietAfter = 5 * time.Minute
	// undecidedRetry is when a doubted page is fetched again if nothing is decided before.
	undecidedRetry = 10 * time.Minute
	// maxKeptBytes bounds the visits that wait for a decision. Any others are repeated.
	maxKeptBytes = 16 << 20
	// maxConfirmations is how often a page is asked to answer the same again. Some never do.
	maxConfirmations = 2
)

// Guard stands between the visits and their pages.
type Guard struct {
	db       *sqlite.Conn
	pages    *pagetable.Table
	settings *config.Config
	look     LookFunc
	announce func(Event)
	opened   int64 // a page that was due by then is sure to be fetched in this run

	sites   map[string]*inquiry // those with something held or undecided, by origin
	crawl   *inquiry            // for the sites that are too small to tell by themselves
	stirred []*inquiry          // those that have heard an answer since the last Decide
	pools   map[string]pool     // by origin

	// These are by page.
	doubts   map[int64]*answer
	cleared  map[int64]*answer // what is believed if the page answers so again
	early    map[int64]bool    // it has been asked for before its time
	kept     map[int64]*visit.Visit
	keptSize int

	following map[string][]*answer // redirects, by the URL whose answer they wait for
	toFollow  []*answer

	decision Decision
}

// Decision is what has become of the visits that [Guard.Screen] withheld.
type Decision struct {
	Believed []*visit.Visit // to be screened again, and stored
	Dropped  []*visit.Visit
}

// New returns the guard of a crawl. It calls announce whenever a hold begins or ends.
func New(db *sqlite.Conn, pages *pagetable.Table, settings *config.Config, look LookFunc, announce func(Event)) *Guard {
	g := &Guard{
		db: db, pages: pages, settings: settings, look: look, announce: announce, opened: time.Now().UnixMilli(),
		sites: map[string]*inquiry{}, crawl: &inquiry{}, pools: map[string]pool{},
		doubts: map[int64]*answer{}, cleared: map[int64]*answer{}, early: map[int64]bool{},
		kept: map[int64]*visit.Visit{}, following: map[string][]*answer{},
	}
	for _, origin := range sqlite.Column[string](db, `SELECT origin FROM _outage UNION SELECT origin FROM _held_page`) {
		g.site(origin)
	}
	return g
}

// Configure changes the settings for what is stored from now on.
func (g *Guard) Configure(settings *config.Config) { g.settings = settings }

// Screen takes a visit with the transition that it would cause, and reports whether that is to be
// stored now. It may first turn both into those of a failed visit. A visit that it withholds
// comes back from [Guard.Decide]. Site is as it was before the visit.
func (g *Guard) Screen(v *visit.Visit, before *urlstate.Page, site urlstate.Site, t *urlstate.Transition) (fate Fate, store bool) {
	early, cleared := g.early[before.ID], g.cleared[before.ID]
	delete(g.early, before.ID)
	delete(g.cleared, before.ID)
	isLook, firstCrawl := before.Recheck == urlstate.RecheckLook, g.isFirstCrawl(before, site)
	isAwaited := isLook || cleared != nil || g.awaits(v.URL)
	if !isAwaited && (firstCrawl || t.Outcome == visit.Unchanged) {
		return Unaffected, true
	}

	a := g.newAnswer(v, before, t)
	a.early = early && before.Recheck == urlstate.RecheckEvidence // or it has come due meanwhile
	g.stir(a.origin)
	wasAwaited := g.arrive(a, v, t)
	if cleared != nil && cleared.isLook && before.State != urlstate.Queued {
		return g.discard(v, before) // the redirect to it has not brought it into the crawl
	}
	if cleared != nil && g.confirms(a, cleared) {
		return g.believe(cleared, v, before, site, t)
	}
	if isLook {
		g.pages.Edit(before.ID, func(p *urlstate.Page) { p.Recheck = urlstate.RecheckNone })
		g.keepIf(wasAwaited, v, before.ID)
		return Unaffected, false
	}
	if firstCrawl && !g.isTroubled(a.origin) {
		a.routine = true // it serves as a control, and is then believed
		g.hear(a)
		a.fate, a.text = Unaffected, nil
	}
	return g.judge(a, v, site, t)
}

// judge takes an answer that is news.
func (g *Guard) judge(a *answer, v *visit.Visit, site urlstate.Site, t *urlstate.Transition) (fate Fate, store bool) {
	earlier := g.doubts[a.page.ID]
	if earlier != nil && a.repeats(earlier) {
		g.followAgain(earlier)
		if !earlier.early {
			g.postpone(a, v)
		}
		return g.discard(v, &a.page)
	}
	if earlier != nil {
		g.close(earlier)
	}

	inquiry := g.inquiryFor(a)
	if a.fate == redirected && inquiry != nil {
		g.beginFollowing(a, t.Page.Forwards())
	} else {
		g.hear(a)
	}
	switch {
	case inquiry == nil:
		return g.believe(a, v, &a.page, site, t)
	case a.early:
		return g.discard(v, &a.page)
	}
	g.doubts[a.page.ID] = a
	inquiry.add(a)
	if g.mayBePartOfHold(a) {
		a.nearLoss, inquiry.recovering = true, true // so that a sample decides
	}
	g.postpone(a, v)
	g.keepIf(true, v, a.page.ID)
	return Unaffected, false
}

// mayBePartOfHold reports whether a new text may as well be one more holding page as a sign that its
// site is back. Controls cannot tell, since a site that is not small may have sound pages while it is held.
func (g *Guard) mayBePartOfHold(a *answer) bool {
	isSurprise := a.fate == Changed && !a.routine
	return isSurprise && g.isHeld(a.origin) && g.countDocuments(a.origin) >= smallSite
}

// confirms reports whether an answer is the one that an inquiry has cleared.
func (g *Guard) confirms(a, cleared *answer) bool {
	a.confirmations = cleared.confirmations + 1
	if cleared.fate == Lost && g.isHeld(a.origin) {
		return false
	}
	neverTheSame := a.confirmations > maxConfirmations && a.isOfAKindWith(cleared)
	return a.repeats(cleared) || neverTheSame
}

// believe applies the rule for a single page to an answer that is no part of an outage.
func (g *Guard) believe(a *answer, v *visit.Visit, before *urlstate.Page, site urlstate.Site, t *urlstate.Transition) (fate Fate, store bool) {
	accepted, acceptedByHand := false, false
	s := g.sites[a.origin]
	if s != nil {
		g.db.Exec(`DELETE FROM _held_page WHERE page = ?`, before.ID)
		hasRecovered := a.had.tries > 0 && (a.fate == Kept || a.fate == Changed)
		s.recovering = s.recovering || (hasRecovered && s.hold.isActive())
		accepted = s.hold.isAccepted()
		acceptedByHand = accepted && s.hold.acceptedAt < g.endOf(s.hold).UnixMilli()
	}
	stillFails := t.Effect == urlstate.StoreFailure && t.Page.Answered()
	switch {
	case accepted && stillFails && v.Rendering == nil:
		if a.isRefusal() {
			t.GiveUp(v)
		}
	case !a.unclear, accepted, g.settings.Outage.Hold == 0:
	case !before.Unclear:
		v.Outcome, v.Reason, v.Document, v.Listing = visit.Failed, a.problem, nil, nil
		*t = urlstate.Visit(*before, site, v, urlstate.Rules{})
		t.Page.Unclear = true
	case stillFails:
		t.GiveUp(v)
	}
	isOnlyNews := a.isBulletin && !accepted && before.LostAt == 0
	isAcceptedText := acceptedByHand && a.fate == Lost && t.Effect == urlstate.StoreDocument
	switch {
	case a.fate == redirected && !t.Page.Forwards(): // it has not been followed, and is no move
		return Lost, true
	case isOnlyNews, isAcceptedText:
		return Kept, true
	}
	return a.fate, true
}

// isFirstCrawl reports whether a page has nothing to be judged by: it is new, was
// found at the first visit to another, and its site has answered in this run or just before.
func (g *Guard) isFirstCrawl(before *urlstate.Page, site urlstate.Site) bool {
	// A page that a rule skipped while its first request was under way is as new as a queued one.
	isUnreachedSeed := before.Found.Seed() && before.CheckedAt == 0 && before.Failures > 0 && before.Status/100 != 4
	isNew := before.State == urlstate.Queued || before.VisitedAt == 0 || isUnreachedSeed
	isUp := site.AnsweredAt >= g.opened-quietAfter.Milliseconds()
	if !isNew || !isUp {
		return false
	}
	// A page has a history from its second content on. Failed visits before its first do not count.
	return g.db.Int(`
		SELECT via.fetch_count > 1 AND (via.history IS NOT NULL OR via.state <> {state.ok})
			AND p.first_seen >= min(via.fetched_at, via.first_seen + ?2)
		FROM _page p JOIN _page via ON via.id = p.via WHERE p.id = ?1`, before.ID, time.Minute.Milliseconds()) == 0
}

// awaits reports whether any answer for a URL would be evidence.
func (g *Guard) awaits(url string) bool {
	return g.sites[weburl.Origin(url)] != nil || len(g.crawl.doubts) > 0 || g.following[url] != nil
}

// postpone leaves a doubted page as it is, with a time for its next try.
func (g *Guard) postpone(a *answer, v *visit.Visit) {
	g.pages.Edit(a.page.ID, func(p *urlstate.Page) { p.Postpone(v, a.problem) })
	g.holdPage(a, g.now().Add(undecidedRetry))
}

// discard leaves a page as it is, with the due time that it had.
func (g *Guard) discard(v *visit.Visit, p *urlstate.Page) (fate Fate, store bool) {
	g.pages.RecheckWhere(urlstate.RecheckNone, `id = ? AND recheck = {recheck.evidence}`, p.ID)
	g.decision.Dropped = append(g.decision.Dropped, v)
	return Unaffected, false
}

// keepIf keeps a visit that is wanted, if there is room, so that believing it costs no other request.
func (g *Guard) keepIf(wanted bool, v *visit.Visit, page int64) {
	g.release(page, &g.decision.Dropped)
	if !wanted || g.keptSize+v.Size() > maxKeptBytes {
		g.decision.Dropped = append(g.decision.Dropped, v)
		return
	}
	g.kept[page] = v
	g.keptSize += v.Size()
}

// release moves a page's kept visit to a list, and reports whether there was one.
func (g *Guard) release(page int64, to *[]*visit.Visit) bool {
	v := g.kept[page]
	if v == nil {
		return false
	}
	delete(g.kept, page)
	g.keptSize -= v.Size()
	*to = append(*to, v)
	return true
}

func (g *Guard) now() time.Time { return time.UnixMilli(g.db.Now()) }
