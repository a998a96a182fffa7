package frontier

import (
	"fmt"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// metaRobots is the signature of the settings under which robots.txt was last applied.
const metaRobots sqlite.Meta[string] = "robots"

// Robots is the last answer to a request for an origin's robots.txt.
type Robots struct {
	Origin  string
	Body    []byte // empty if all is allowed
	Expires time.Time

	// Outcome is Fetched if the origin may be crawled under Body. If not, it is
	// the outcome for its pages, and Problem their reason.
	Outcome  visit.Outcome
	Status   int
	Problem  string
	Failures int // in a row

	// These are taken from Body when it is stored.
	CrawlDelay time.Duration
	Sitemaps   []string
}

// StoreRobots keeps an origin's robots.txt, and adds its sitemaps.
func (f *Frontier) StoreRobots(r Robots) {
	var (
		failedBefore bool
		oldBody      []byte
	)
	f.db.Get(`SELECT failures > 0, robots FROM _origin WHERE url = ?`, sqlite.Args{r.Origin}, &failedBefore, &oldBody)
	expires := r.Expires.UnixMilli()
	if r.Outcome == visit.Private {
		expires = 0 // other settings or seeds may allow it, and asking again sends nothing
	}
	f.db.Exec(`
		INSERT INTO _origin (url, robots, expires, outcome, status, problem, failures, crawl_delay)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
		ON CONFLICT DO UPDATE SET (robots, expires, outcome, status, problem, failures, crawl_delay) = (?2, ?3, ?4, ?5, ?6, ?7, ?8)`,
		r.Origin, r.Body, expires, r.Outcome, r.Status, r.Problem, r.Failures, r.CrawlDelay.Milliseconds())
	if r.Outcome != visit.Fetched {
		return
	}
	if failedBefore || string(oldBody) != string(r.Body) {
		f.Pages.recheckBlocked(r.Origin)
	}
	if f.settings.Scope.Sitemaps && f.Hosts.inSeedArea(r.Origin+"/") {
		d := discovery{kind: urlstate.KindListing, found: urlstate.FoundByCrawler, depth: scope.Unlinked, urgency: urlstate.Early}
		for _, sitemap := range r.Sitemaps {
			f.discover(sitemap, d)
		}
		d.kind = urlstate.KindGuess
		f.discover(r.Origin+"/sitemap.xml", d)
	}
}

// onOrigin is an SQL condition for the URLs of the origin ?1. In ASCII, '0' follows '/'.
const onOrigin = `url >= ?1 || '/' AND url < ?1 || '0'`

// recheckBlocked makes the pages of an origin due that its robots.txt, or the
// lack of an answer for it, has kept from being fetched.
func (ps *Pages) recheckBlocked(origin string) {
	ps.recheck(onOrigin+` AND (hold = {hold.robots} OR state = {state.blocked})`, origin)
}

// ApplyRobotsSettings makes all blocked pages due if the settings under which
// they were blocked have changed.
func (f *Frontier) ApplyRobotsSettings() {
	product, _, _ := strings.Cut(f.settings.Fetch.UserAgent, "/") // robots.txt does not match the version
	current := fmt.Sprint(f.settings.Fetch.ObeyRobots, " ", product)
	if metaRobots.Load(f.db) == current {
		return
	}
	metaRobots.Store(f.db, current)
	f.db.Exec(`UPDATE _origin SET expires = 0 WHERE failures > 0`)
	f.Pages.recheck(`state = {state.blocked}`)
}

// RetryRobots makes the pages due whose robots.txt could not be reached, unless
// that has been so for long.
func (f *Frontier) RetryRobots() {
	for _, origin := range sqlite.Column[string](f.db,
		`UPDATE _origin SET expires = 0 WHERE failures BETWEEN 1 AND ? RETURNING url`, urlstate.LastingFailures) {
		f.Pages.recheckBlocked(origin)
	}
}

// ExpireRobots has every robots.txt fetched again before its origin's next page.
func (f *Frontier) ExpireRobots() { f.db.Exec(`UPDATE _origin SET expires = 0`) }
