package storage

import (
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/frontier"
)

// Batch is what one transaction stores.
type Batch struct {
	Robots []frontier.Robots
	Visits []*visit.Visit
	// Attempts are requests that leave their page as it is: failures that will
	// be tried again, and requests for robots.txt.
	Attempts []*visit.Visit
}

// Tally counts what the visits to pages found.
type Tally struct {
	Fetched, Changed, NewCopies, Errors int
	// Pages counts those of Fetched that found a page.
	Pages int
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(other Tally) Tally {
	return Tally{
		Fetched: t.Fetched + other.Fetched, Changed: t.Changed + other.Changed, NewCopies: t.NewCopies + other.NewCopies,
		Errors: t.Errors + other.Errors, Pages: t.Pages + other.Pages,
	}
}

// Record stores a batch: for each visit its response, class, links,
// discoveries and next due time, all together.
func (w *Writer) Record(batch Batch) (Tally, error) {
	var tally Tally
	err := w.update(func() {
		for _, v := range batch.Attempts {
			w.pauseHost(v)
			if id, ok := w.pages.Find(v.URL); ok {
				w.content.LogFetch(id, v, false)
			}
		}
		for _, robots := range batch.Robots {
			w.frontier.Sites.StoreRobots(robots)
		}
		w.endStep()
		w.storeVisits(batch.Visits, &tally)
		w.decideOutages(&tally)
	})
	return tally, err
}

// storeVisits leaves the pages that have just inherited a class for last. When
// all the copies in a class go, each heir would otherwise be the next to leave.
func (w *Writer) storeVisits(visits []*visit.Visit, tally *Tally) {
	w.dups.ForgetHeirs()
	var heirs []*visit.Visit
	for _, v := range visits {
		id, _ := w.pages.Visited(v)
		if w.dups.IsHeir(id) {
			heirs = append(heirs, v)
		} else {
			w.storeVisit(v, tally)
		}
	}
	for _, v := range heirs {
		w.storeVisit(v, tally)
	}
}

// storeVisit stores one visit with all that follows from it.
func (w *Writer) storeVisit(v *visit.Visit, tally *Tally) {
	defer w.endStep()
	id, known := w.pages.Visited(v)
	if !known {
		return
	}
	w.pauseHost(v)

	// Decide what the visit does to the page's state, and whether to believe it.
	before := w.pages.Load(id)
	v = w.unmask(before, v)
	site := w.frontier.Hosts.Site(v.URL)
	t := urlstate.Visit(*before, site, v, w.rules())
	fate, believed := w.outages.Screen(v, before, site, &t)
	if !believed {
		if before.Recheck == urlstate.RecheckLook { // it leaves the backlog, unless something has led to it meanwhile
			w.frontier.Admission.Review(id)
		}
		return
	}
	if before.HasLeft() { // while it was being fetched; what it leads to must not come in by that
		w.countUnstored(v, tally)
		return
	}
	w.beginWatching(before)
	p, wasOK := &t.Page, before.State == urlstate.OK
	if v.Status != 0 && v.Outcome.Requested() {
		t.Site.Withheld = v.Withheld
	}
	w.frontier.Hosts.SetSite(v.URL, t.Site)
	w.frontier.Hosts.NoteCookies(p, v)
	if t.Withdrawn != "" {
		w.withdraw(before, t.Withdrawn)
	}

	// Store what it brought, and discover the URLs in that.
	var newURLs []string
	switch t.Effect {
	case urlstate.StoreDocument:
		w.pages.NumberArrival(p)
		w.frontier.Redirects.NoteDocument(p)
		w.content.StoreResponse(before, v)
		changed := w.content.StoreContent(p, before, v.Document)
		newURLs = w.storeLinks(p, v.Document)
		w.noteSelectors(p, before, v.Document)
		// What scripts add to a page that was stored without them says nothing of how often it changes.
		isFirstRendering := before.Obstacle == urlstate.ObstacleScripts && v.Rendering != nil
		w.frontier.Planner.Observe(p, changed && !isFirstRendering)
	case urlstate.StoreListing:
		w.content.StoreResponse(before, v)
		changed := w.frontier.Listings.Store(p, v.Listing, wasOK)
		w.facts.StoreListing(id, v.Listing)
		w.frontier.Planner.Observe(p, wasOK && changed)
	case urlstate.StoreUnchanged:
		w.storeUnchanged(p, v)
	case urlstate.StoreRedirect:
		w.frontier.Redirects.Follow(p, before, v)
	case urlstate.StoreFailure:
		w.frontier.Seeds.NoteFailure(p, v)
		w.frontier.Listings.NoteFailure(p, v)
	case urlstate.StoreNothing:
	}
	w.content.StoreRendering(before, v, t.Effect)
	w.outages.NoteLoss(p, before, fate)
	if p.LostAt != 0 || p.Failures > 0 {
		w.frontier.Redirects.NoteLoss(p)
	}
	w.tellHealth(p, before, v)
	w.pages.Save(p, before)
	if before.Hold == urlstate.HoldScope { // it fell out of scope while it was being fetched
		w.frontier.Admission.Review(id)
	}

	// Decide its class.
	isNewCopy := false
	if t.Effect == urlstate.StoreDocument {
		isNewCopy = w.dups.Classify(p, before, v.Document)
	} else if p.Failures == urlstate.LastingFailures {
		w.dups.Reconsider(id)
	}

	// Learn what it shows about other pages.
	w.frontier.Learn(p, before, newURLs)
	if t.Effect == urlstate.StoreDocument {
		w.sendProbes(p, isNewCopy || (wasOK && p.Text != before.Text), newURLs)
	} else {
		w.noteNoDocument(p, v)
	}

	if v.Outcome.Requested() {
		changed := p.ChangeCount > before.ChangeCount
		w.content.LogFetch(id, v, changed)
		tally.add(p, changed, isNewCopy)
	}
}

func (w *Writer) storeUnchanged(p *urlstate.Page, v *visit.Visit) {
	if p.NoIndex && w.content.DoubtNoIndex(p.ID, v) {
		p.Recheck = urlstate.RecheckEvidence // so that this run still fetches it
	} else {
		w.content.RefreshResponse(p.ID, v)
	}
	w.frontier.Planner.Observe(p, false)
}

func (w *Writer) rules() urlstate.Rules {
	return urlstate.Rules{SoftErrors: w.settings.Dedup.SoftErrors}
}

func (w *Writer) pauseHost(v *visit.Visit) {
	if v.RetryAfter > 0 {
		w.frontier.Hosts.Pause(v.URL, v.Started.Add(v.Elapsed+v.RetryAfter))
	}
}

// storeLinks keeps a document's links, and returns the URLs among those that the
// crawl had not seen.
func (w *Writer) storeLinks(p *urlstate.Page, doc *visit.Document) (newURLs []string) {
	if int64(doc.LinksHash) != p.LinksHash {
		var targets []int64
		targets, newURLs = w.frontier.Links.Discover(p, doc)
		w.links.Store(p.ID, doc.Links, targets, p.LinksHash == 0)
		p.LinksHash = int64(doc.LinksHash)
	}
	w.frontier.Links.DiscoverDeclared(p, doc)
	w.facts.StorePage(p.ID, &doc.Facts, p.CheckedAt == 0)
	return newURLs
}

func (t *Tally) add(p *urlstate.Page, changed, isNewCopy bool) {
	if p.Kind != urlstate.KindPage {
		return
	}
	t.Fetched++
	if changed {
		t.Changed++
	}
	if isNewCopy {
		t.NewCopies++
	}
	if p.State == urlstate.Error || p.Failures > 0 {
		t.Errors++
	} else if p.State == urlstate.OK {
		t.Pages++
	}
}
