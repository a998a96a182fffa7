package crawler

import (
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
	"github.com/tiercel-crawler/tiercel/storage/frontier"
)

// maxCookieSeeds is how many seeds of a host are asked again. A list of thousands may all set the same.
const maxCookieSeeds = 4

// cookieSources sees to it that a page gets the same cookies in every run, whatever is due
// before it. Cookies end with the process, so the seeds and redirects that set them are asked again.
type cookieSources struct {
	conn      *storage.ReadConn
	seeds     *simplelru.LRU[int64, []frontier.CookieSeed] // by host, those that this run has yet to ask
	redirects *simplelru.LRU[string, struct{}]             // that it has asked
}

func newCookieSources(conn *storage.ReadConn) cookieSources {
	// Only a size below 1 fails.
	seeds, _ := simplelru.NewLRU[int64, []frontier.CookieSeed](2*scheduler.MaxHosts, nil)
	redirects, _ := simplelru.NewLRU[string, struct{}](2*scheduler.MaxHosts, nil)
	return cookieSources{conn, seeds, redirects}
}

func (s cookieSources) seedsLeft(host int64) (seeds []frontier.CookieSeed, err error) {
	seeds, known := s.seeds.Get(host)
	if !known {
		seeds, err = s.conn.CookieSeeds(host, maxCookieSeeds)
		s.seeds.Add(host, seeds)
	}
	return seeds, err
}

// next returns a request that must be answered before a claimed page's own, or nil.
// It may be the page's own, if that is a seed for whose cookies others wait.
func (s cookieSources) next(claim scheduler.Turn, page visit.Task) (*visit.Task, error) {
	seeds, err := s.seedsLeft(claim.Host)
	switch {
	case err != nil:
		return nil, err
	case len(seeds) > 0 && seeds[0].Page == claim.Page:
		s.seeds.Add(claim.Host, seeds[1:])
		return &page, nil
	case len(seeds) > 0:
		s.seeds.Add(claim.Host, seeds[1:])
		return &visit.Task{URL: seeds[0].URL, Want: visit.WantSeed, AllowPrivate: page.AllowPrivate}, nil
	case page.RedirectedFrom == "" || s.redirects.Contains(page.RedirectedFrom):
		return nil, nil
	}
	return s.nextRedirect(claim, page)
}

func (s cookieSources) nextRedirect(claim scheduler.Turn, page visit.Task) (*visit.Task, error) {
	way, err := s.conn.CookieRedirects(claim.Page)
	from := ""
	for _, url := range way {
		if !s.redirects.Contains(url) {
			s.redirects.Add(url, struct{}{})
			return &visit.Task{URL: url, RedirectedFrom: from, AllowPrivate: page.AllowPrivate}, err
		}
		from = url
	}
	return nil, err
}

// note spares asking again for a redirect that has had its own visit.
func (s cookieSources) note(v *visit.Visit) {
	if v.Outcome == visit.Redirected {
		s.redirects.Add(v.URL, struct{}{})
	}
}

// yieldToSeed gives a page's turn to the seed whose cookies it needs, if that is due anyway, so that
// the seed is not asked twice. It returns the claim to go on with.
func (d *dispatcher) yieldToSeed(claim scheduler.Turn, now time.Time) (scheduler.Turn, error) {
	seeds, err := d.cookieSources.seedsLeft(claim.Host)
	if len(seeds) == 0 || seeds[0].Page == claim.Page {
		return claim, err
	}
	seed := scheduler.Turn{Host: claim.Host, Page: seeds[0].Page}
	_, isDue, err := d.conn.Job(seed.Page, now)
	if !isDue || !d.queue.Claim(seed) {
		return claim, err
	}
	d.retries.wait(claim, now)
	return seed, err
}

// waitForCookies replaces a request's task by one whose cookies it needs, if there is one that robots.txt allows.
func (d *dispatcher) waitForCookies(r *request, now time.Time) error {
	for {
		source, err := d.cookieSources.next(r.claim, r.job.Task)
		if source == nil {
			return err
		}
		if source.URL == r.job.Task.URL {
			r.setsCookies = true
			return nil
		}
		if weburl.Origin(source.URL) == weburl.Origin(r.job.Task.URL) && d.refusal(*source, r.robots, now) == nil {
			r.job.Task, r.job.IsPage, r.setsCookies, r.onlyForCookies = *source, false, true, true
			return nil
		}
	}
}
