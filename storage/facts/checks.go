package facts

import (
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// ToCheck returns the resources and external links that have no result, or one that
// is out of date: from before notBefore, in Unix milliseconds, or older than the
// base layer's interval if they worked, or than the daily one's if they did not.
// It leaves out hosts that have asked for a pause.
func (s *Store) ToCheck(settings *config.Config, notBefore int64) visit.CheckList {
	const outdated = `ifnull(at, 0) < iif(verdict = ?, ?, ?)`
	limits := []any{
		string(visit.Works),
		max(notBefore, s.db.Now()-settings.Layers.Base.Interval.Milliseconds(), 1),
		max(notBefore, s.db.Now()-settings.Layers.Daily.Interval.Milliseconds(), 1),
	}
	list := visit.CheckList{Sites: map[string]bool{}}
	hosts := s.crawledHosts()
	for _, origin := range sqlite.Column[string](s.db, `SELECT url || '/' FROM _origin`) {
		list.Sites[weburl.Site(origin)] = list.Sites[weburl.Site(origin)] || hosts[weburl.Host(origin)].seeded
	}
	add := func(urls []string, onlyOnSites bool) {
		for _, url := range urls {
			if _, crawled := list.Sites[weburl.Site(url)]; (crawled || !onlyOnSites) && !hosts[weburl.Host(url)].paused {
				list.URLs = append(list.URLs, url)
			}
		}
	}
	if settings.Audit.Resources {
		add(sqlite.Column[string](s.db, `SELECT url FROM _resources WHERE page IS NULL AND `+outdated, limits...), true)
	}
	if settings.Audit.External {
		add(sqlite.Column[string](s.db, `SELECT url FROM _external WHERE `+outdated, limits...), false)
	}
	return list
}

type crawledHost struct{ seeded, paused bool }

func (s *Store) crawledHosts() map[string]crawledHost {
	hosts := map[string]crawledHost{}
	for scan := range s.db.Rows(`SELECT name, seeded, paused_until > ? FROM _host WHERE crawled`, s.db.Now()) {
		var (
			name string
			host crawledHost
		)
		scan(&name, &host.seeded, &host.paused)
		hosts[name] = host
	}
	return hosts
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
