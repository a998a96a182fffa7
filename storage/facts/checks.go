package facts

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// ToCheck returns the resources and external links that have no result, or one that
// is out of date: from before notBefore, in Unix milliseconds, or older than the
// base layer's interval if they worked, or than the daily one's if they did not.
// It leaves out hosts that have asked for a pause, and sites that are held
// through an outage, whose answers say nothing of their files.
func (s *Store) ToCheck(settings *config.Config, notBefore int64) visit.CheckList {
	const outdated = `ifnull(at, 0) < iif(verdict = ?, ?, ?)`
	limits := []any{
		string(visit.Works),
		max(notBefore, s.db.Now()-settings.Layers.Base.Interval.Milliseconds(), 1),
		max(notBefore, s.db.Now()-settings.Layers.Daily.Interval.Milliseconds(), 1),
	}
	list := visit.CheckList{Sites: s.crawledSites(), Resources: map[string]bool{}}
	if settings.Audit.Resources {
		for _, url := range sqlite.Column[string](s.db, `SELECT url FROM _resources WHERE page IS NULL AND `+outdated, limits...) {
			_, crawled := list.Sites[weburl.Site(url)]
			if crawled {
				list.URLs, list.Resources[url] = append(list.URLs, url), true
			}
		}
	}
	if settings.Audit.External {
		list.URLs = append(list.URLs, sqlite.Column[string](s.db, `SELECT url FROM _external WHERE `+outdated, limits...)...)
	}

	pausedHosts := s.set(`SELECT name FROM _host WHERE crawled AND paused_until > ?`, s.db.Now())
	heldOrigins := s.set(`SELECT origin FROM _outages`)
	list.URLs = slices.DeleteFunc(list.URLs, func(url string) bool {
		return pausedHosts[weburl.Host(url)] || heldOrigins[weburl.Origin(url)]
	})
	return list
}

// crawledSites returns each site of the crawl, and whether a seed is on its host.
func (s *Store) crawledSites() map[string]bool {
	seeded := s.set(`SELECT name FROM _host WHERE crawled AND seeded`)
	sites := map[string]bool{}
	for _, root := range sqlite.Column[string](s.db, `SELECT url || '/' FROM _origin`) {
		site := weburl.Site(root)
		sites[site] = sites[site] || seeded[weburl.Host(root)]
	}
	return sites
}

func (s *Store) set(query string, args ...any) map[string]bool {
	set := map[string]bool{}
	for _, value := range sqlite.Column[string](s.db, query, args...) {
		set[value] = true
	}
	return set
}

// StoreCheck keeps the result of asking for a URL.
func (s *Store) StoreCheck(r visit.CheckResult) {
	s.db.Exec(`
		INSERT INTO _checked_url (url, at, verdict, status, reason) VALUES (?1, ?2, ?3, nullif(?4, 0), nullif(?5, ''))
		ON CONFLICT DO UPDATE SET (at, verdict, status, reason) = (excluded.at, excluded.verdict, excluded.status, excluded.reason)`,
		r.URL, s.db.Now(), string(r.Verdict), r.Status, r.Reason)
}

// PruneChecks forgets the URLs that no page uses or links to any more.
func (s *Store) PruneChecks() {
	s.db.Exec(`
		DELETE FROM _checked_url
		WHERE NOT EXISTS (SELECT 1 FROM _resource WHERE target = _checked_url.id)
		  AND NOT EXISTS (SELECT 1 FROM _external e WHERE e.url = _checked_url.url)`)
}
