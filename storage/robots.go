package storage

import (
	"fmt"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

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

// Robots returns what is stored for an origin, which has expired if that is nothing.
func (f *Frontier) Robots(origin string) (Robots, error) {
	r := Robots{Origin: origin}
	var expires int64
	f.get(`SELECT robots, expires, outcome, status, problem, failures FROM origin WHERE url = ?`, args{origin},
		&r.Body, &expires, &r.Outcome, &r.Status, &r.Problem, &r.Failures)
	r.Expires = time.UnixMilli(expires)
	return r, f.err
}

func (w *Writer) recordRobots(r Robots) {
	var (
		failedBefore bool
		oldBody      []byte
	)
	w.get(`SELECT failures > 0, robots FROM origin WHERE url = ?`, args{r.Origin}, &failedBefore, &oldBody)
	expires := r.Expires.UnixMilli()
	if r.Outcome == visit.Private {
		expires = 0 // other settings or seeds may allow it, and asking again sends nothing
	}
	w.exec(`
		INSERT INTO origin (url, robots, expires, outcome, status, problem, failures, crawl_delay)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
		ON CONFLICT DO UPDATE SET (robots, expires, outcome, status, problem, failures, crawl_delay) = (?2, ?3, ?4, ?5, ?6, ?7, ?8)`,
		r.Origin, r.Body, expires, r.Outcome, r.Status, r.Problem, r.Failures, r.CrawlDelay.Milliseconds())
	if r.Outcome != visit.Fetched {
		return
	}
	if failedBefore || string(oldBody) != string(r.Body) {
		w.revive(r.Origin)
	}
	if w.settings.Scope.Sitemaps && w.inSeedArea(r.Origin+"/") {
		s := sighting{kind: kindListing, found: foundByCrawler, depth: scope.Unlinked, urgency: early}
		for _, sitemap := range r.Sitemaps {
			w.discover(sitemap, s)
		}
		s.kind = kindGuess
		w.discover(r.Origin+"/sitemap.xml", s)
	}
}

// revive gives another turn to the pages of an origin that its robots.txt, or
// the lack of an answer for it, has kept from being fetched.
func (w *Writer) revive(origin string) {
	for _, id := range w.ids(`
		UPDATE page SET hurried = ?2
		WHERE url >= ?1 || '/' AND url < ?1 || '0' AND due IS NOT NULL AND (hold = ?3 OR state = ?4)
		RETURNING id`, origin, hurriedForRecheck, holdOutage, stateBlocked) {
		w.touch(id)
	}
}

// reviveIfRobotsReadDifferently gives all blocked pages another turn when the
// settings under which they were blocked have changed.
func (w *Writer) reviveIfRobotsReadDifferently() {
	product, _, _ := strings.Cut(w.settings.Fetch.UserAgent, "/") // a new release is no new name
	current := fmt.Sprint(w.settings.Fetch.ObeyRobots, " ", product)
	if recall[string](w.session, memoRobots) == current {
		return
	}
	remember(w.session, memoRobots, current)
	w.exec(`UPDATE origin SET expires = 0 WHERE failures > 0`)
	for _, id := range w.ids(`UPDATE page SET hurried = ? WHERE state = ? AND due IS NOT NULL RETURNING id`, hurriedForRecheck, stateBlocked) {
		w.touch(id)
	}
}

// RetryOutages makes the pages due whose robots.txt was out of reach, unless it
// has been so for long. It is for the start of a run.
func (w *Writer) RetryOutages() error {
	return w.update(func() {
		var origins []string
		for scan := range w.rows(`UPDATE origin SET expires = 0 WHERE failures BETWEEN 1 AND ? RETURNING url`, lastingFailures) {
			var origin string
			scan(&origin)
			origins = append(origins, origin)
		}
		for _, origin := range origins {
			w.revive(origin)
		}
	})
}
