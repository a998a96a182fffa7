package crawler

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tiercel-crawler/tiercel/crawler/internal/robots"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

// RFC 9309 sets the first two.
const (
	robotsLife         = 24 * time.Hour
	maxRobotsRedirects = 5
	// shortestOutage keeps a crawl whose layers are very fast from asking a dead host for each page.
	shortestOutage = time.Second
	// longestHiccup is how long a crawl that does not watch waits before it leaves a site for the next.
	longestHiccup = 30 * time.Second
	maxSitemaps   = 1000 // named by one robots.txt
)

// gates caches the robots.txt of the origins that were used last.
type gates struct {
	frontier *storage.Frontier
	cache    *simplelru.LRU[string, *gate]
}

func newGates(frontier *storage.Frontier) *gates {
	cache, _ := simplelru.NewLRU[string, *gate](2*scheduler.MaxHosts, nil) // only a size below 1 fails
	return &gates{frontier, cache}
}

func (g *gates) of(origin string, settings *config.Config) (*gate, error) {
	if cached, ok := g.cache.Get(origin); ok {
		return cached, nil
	}
	stored, err := g.frontier.Robots(origin)
	if err != nil {
		return nil, err
	}
	loaded := &gate{}
	loaded.adopt(stored, settings)
	g.cache.Add(origin, loaded)
	return loaded, nil
}

// gate is an origin's robots.txt, which every request to it must pass.
type gate struct {
	answer storage.Robots // without its body
	rules  *robots.Rules

	served  bool      // the origin has served a page since the answer
	doubted time.Time // when the answer was put in doubt

	// While robots.txt is being followed through redirects:
	location  string
	redirects int
}

func (g *gate) adopt(answer storage.Robots, settings *config.Config) {
	*g = gate{answer: answer, rules: robots.Parse(answer.Body, settings.Fetch.UserAgent)}
	g.answer.Body = nil
}

// current reports whether the gate can judge a task without asking for robots.txt first.
func (g *gate) current(now time.Time, task visit.Task) bool {
	return now.Before(g.answer.Expires) && (g.answer.Outcome != visit.Private || !task.AllowPrivate)
}

// doubt has a robots.txt that was within reach asked for again.
func (g *gate) doubt(now time.Time) {
	if g.answer.Outcome == visit.Fetched && g.doubted.IsZero() {
		g.answer.Expires, g.doubted = time.Time{}, now
	}
}

// mayBeAHiccup reports whether a site that served pages has only just stopped answering.
func (g *gate) mayBeAHiccup(now time.Time) bool {
	return g.served && now.Sub(g.doubted) < longestHiccup
}

// task returns the next request for robots.txt, made on behalf of another task.
func (g *gate) task(behalf visit.Task, settings *config.Config) visit.Task {
	url := cmp.Or(g.location, g.answer.Origin+"/robots.txt")
	sameHost := weburl.Host(url) == weburl.Host(behalf.URL)
	return visit.Task{URL: url, Want: visit.WantRobots, AllowPrivate: settings.Fetch.AllowPrivate || behalf.AllowPrivate && sameHost}
}

// learn takes the visit to robots.txt, and returns the answer to store unless a redirect comes first.
func (g *gate) learn(v *visit.Visit, settings *config.Config, now time.Time) (answer storage.Robots, settled bool) {
	answer = storage.Robots{Origin: g.answer.Origin, Status: v.Status, Body: v.Robots, Expires: now.Add(robotsLife)}
	unavailable := v.Status/100 == 3 || v.Status/100 == 4 && v.Status != http.StatusTooManyRequests
	switch {
	case v.Outcome == visit.Redirected && g.redirects < maxRobotsRedirects:
		g.location = v.Location
		g.redirects++
		return answer, false
	case v.Outcome == visit.Fetched, unavailable:
	case v.Outcome == visit.Private && g.redirects == 0:
		answer.Outcome, answer.Problem = visit.Private, v.Reason
	case !settings.Fetch.ObeyRobots && v.Status != 0:
	default:
		answer.Outcome, answer.Failures = visit.Postponed, g.answer.Failures+1
		answer.Problem = "the site cannot be reached: " + v.Reason
		if v.Status != 0 {
			answer.Problem = "robots.txt cannot be read, which forbids all for now: " + v.Reason
		}
		// A little short of its pages' own wait, so that it has expired when they are due.
		wait := min(max(settings.Layers.Policy().Backoff(answer.Failures), shortestOutage), robotsLife)
		answer.Expires = now.Add(max(wait*9/10, v.RetryAfter))
	}
	g.adopt(answer, settings)

	answer.CrawlDelay = g.crawlDelay(settings)
	base := weburl.NewNormalizer(settings.Scope.DropParams).Base(v.URL, "")
	for _, written := range g.rules.Sitemaps[:min(len(g.rules.Sitemaps), maxSitemaps)] {
		if url, err := base.Resolve(written); err == nil {
			answer.Sitemaps = append(answer.Sitemaps, url)
		}
	}
	return answer, true
}

// refuse returns the visit of a URL that may not be fetched, or nil.
func (g *gate) refuse(url string, settings *config.Config, now time.Time) *visit.Visit {
	if g.answer.Outcome != visit.Fetched {
		return &visit.Visit{URL: url, Started: now, Outcome: g.answer.Outcome, Status: g.answer.Status, Reason: g.answer.Problem}
	}
	if allowed, rule := g.rules.Check(weburl.RequestURI(url)); !allowed && settings.Fetch.ObeyRobots {
		return &visit.Visit{URL: url, Started: now, Outcome: visit.Disallowed, Reason: fmt.Sprintf("robots.txt says %q", rule)}
	}
	return nil
}

func (g *gate) crawlDelay(settings *config.Config) time.Duration {
	if !settings.Fetch.ObeyRobots {
		return 0
	}
	return min(g.rules.CrawlDelay, settings.Fetch.MaxCrawlDelay)
}
