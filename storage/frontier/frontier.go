// Package frontier keeps which URLs are known, which of them belong to the
// crawl, and when each is due. [Frontier] lists its parts. Its names are not promised to other programs.
//
// Except for [Reader], its types work in a transaction that the caller has begun.
package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/frontier/facets"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

// Frontier is the parts of the frontier. The first five find URLs, each in its own way,
// and hand them to Admission.
type Frontier struct {
	Seeds     *Seeds
	Links     *Links
	Listings  *Listings
	Redirects *Redirects
	Sites     *Sites
	CatchAlls *CatchAlls

	Admission *Admission
	Planner   *Planner
	Hosts     *Hosts

	shared *tables
}

// tables is what the parts share.
type tables struct {
	db       *sqlite.Conn
	settings *config.Config
	pages    *pagetable.Table
	hosts    *Hosts
}

// New returns the frontier of a crawl.
func New(db *sqlite.Conn, pages *pagetable.Table, settings *config.Config) *Frontier {
	shared := &tables{db: db, settings: settings, pages: pages, hosts: newHosts(db, settings.Scope.Hosts)}
	planner := newPlanner(db, pages, &settings.Layers)
	admission := &Admission{tables: shared, planner: planner, params: &paramRules{db: db, pages: pages, cache: map[string]*pathParams{}}}
	return &Frontier{
		Seeds:     &Seeds{tables: shared, admission: admission},
		Links:     &Links{tables: shared, admission: admission, facets: facets.NewTracker()},
		Listings:  &Listings{tables: shared, admission: admission, lastmods: lastmods{shared}},
		Redirects: &Redirects{tables: shared, admission: admission, loops: loopTries{}},
		Sites:     &Sites{tables: shared, admission: admission},
		CatchAlls: &CatchAlls{tables: shared, admission: admission},
		Admission: admission, Planner: planner, Hosts: shared.hosts, shared: shared,
	}
}

// Configure changes the settings for what is stored from now on.
func (f *Frontier) Configure(settings *config.Config) {
	f.shared.settings = settings
	f.Hosts.configure(settings.Scope.Hosts)
	f.Planner.configure(&settings.Layers)
}

// Learn draws the conclusions of a visit for other URLs, once its page has been
// saved and classified. NewURLs are the page's links that the crawl had not seen.
func (f *Frontier) Learn(p, before *urlstate.Page, newURLs []string) {
	f.Admission.learnParams(p, before, newURLs)
	f.Listings.lastmods.score(p, before)
	former := f.Redirects.formerWayToFailure(p, before) // the end of a detour wipes out how they were found
	f.Seeds.noteDetour(p)
	f.Seeds.dropWay(former)
}

// Forget deletes pages that have no content and that nothing refers to, and the hosts that were only linked to by them.
func (f *Frontier) Forget(ids []int64) {
	db, list := f.shared.db, sqlite.List(ids)
	db.Exec(`DELETE FROM _representative WHERE page IN (SELECT value FROM json_each(?))`, list)
	for _, url := range sqlite.Column[string](db, `SELECT url FROM _page WHERE id IN (SELECT value FROM json_each(?))
		AND kind = {kind.page} AND (visited_at IS NOT NULL OR urgency IS NOT NULL)`, list) {
		f.Hosts.edit(url).admitted--
	}
	f.shared.pages.Delete(ids)
	f.Hosts.deleteUnused()
}

// Finish stores what is only cached so far. It is the last step of a transaction.
func (f *Frontier) Finish() {
	f.Hosts.flush()
	f.Admission.params.trimCache()
}

// classMembers joins each page p to each member of its class, itself included.
const classMembers = `_page p CROSS JOIN _content own ON own.id = p.content
	CROSS JOIN _content c ON c.class = own.class CROSS JOIN _page member ON member.content = c.id`

// recheck makes the scheduled pages that meet an SQL condition due at once, and returns how many there were.
// Those that an outage has asked for are ahead already.
func (t *tables) recheck(condition string, args ...any) int {
	return t.pages.RecheckWhere(urlstate.RecheckRequested, `recheck NOT IN ({recheck.evidence}, {recheck.released}) AND `+condition, args...)
}

// recheckError makes a page due if it is an error.
func (t *tables) recheckError(id int64) { t.recheck(`id = ? AND state = {state.error}`, id) }
