package crawler

import (
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

// maxCookieSeeds is how many seeds of a host are asked again. A list of thousands may all set the same.
const maxCookieSeeds = 4

// cookieSources sees to it that a page gets the same cookies in every run, whatever is due
// before it. Cookies end with the process, so the seeds and redirects that set them are asked again.
type cookieSources struct {
	conn      *storage.ReadConn
	seeds     *simplelru.LRU[int64, []string]  // by host, those that this run has yet to ask
	redirects *simplelru.LRU[string, struct{}] // that it has asked
}

func newCookieSources(conn *storage.ReadConn) cookieSources {
	// Only a size below 1 fails.
	seeds, _ := simplelru.NewLRU[int64, []string](2*scheduler.MaxHosts, nil)
	redirects, _ := simplelru.NewLRU[string, struct{}](2*scheduler.MaxHosts, nil)
	return cookieSources{conn, seeds, redirects}
}

// next returns a request that must be answered before a claimed page's own, or nil.
// It may be the page's own, if that is a seed for whose cookies others wait.
func (s cookieSources) next(claim scheduler.Turn, page visit.Task) (_ *visit.Task, err error) {
	seeds, known := s.seeds.Get(claim.Host)
	if !known {
		if seeds, err = s.conn.CookieSeeds(claim.Host, maxCookieSeeds); err != nil {
			return nil, err
		}
		s.seeds.Add(claim.Host, seeds)
	}
	switch {
	case len(seeds) > 0 && seeds[0] == page.URL:
		s.seeds.Add(claim.Host, seeds[1:])
		return &page, nil
	case len(seeds) > 0:
		s.seeds.Add(claim.Host, seeds[1:])
		return &visit.Task{URL: seeds[0], Want: visit.WantSeed, AllowPrivate: page.AllowPrivate}, nil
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
