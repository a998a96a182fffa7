package frontier

import (
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// The seeds' area is the sites and domains that scope.hosts lets a crawl fetch from.

// inSeedArea reports whether a URL passes scope.hosts.
func (hs *Hosts) inSeedArea(url string) bool {
	o := hs.originOf(url)
	if o.areaVersion != hs.areaVersion {
		const query = `SELECT 1 FROM _seed_area WHERE is_domain = ? AND name = ?`
		isDomain := hs.reach == config.SeedDomains
		o.inArea = hs.reach == config.AnyHost || hs.db.Int(query, isDomain, scope.AreaOf(hs.reach, url)) != 0
		o.areaVersion = hs.areaVersion
	}
	return o.inArea
}

// widenSeedArea takes a URL's site and domain into the seeds' area, and returns
// the host names that may have entered it.
func (hs *Hosts) widenSeedArea(url string) (names []string) {
	const add = `INSERT OR IGNORE INTO _seed_area VALUES (?, ?)`
	if hs.db.Exec(add, false, weburl.Site(url)) == 0 {
		return nil
	}
	hs.areaVersion++
	if hs.db.Exec(add, true, weburl.Domain(url)) > 0 && hs.reach == config.SeedDomains {
		return sqlite.Column[string](hs.db, `SELECT name FROM _host WHERE domain = ?`, weburl.Domain(url))
	}
	bare := strings.TrimPrefix(weburl.Host(url), "www.")
	return []string{bare, "www." + bare}
}

// narrowSeedArea takes the sites and domains of the lost seeds out of the seeds'
// area, unless a kept seed has them too. It returns the pages that were inside and no longer are.
func (hs *Hosts) narrowSeedArea(lost, kept []string) (outside []int64) {
	namesOf := func(urls []string, name func(string) string) map[string]bool {
		names := map[string]bool{}
		for _, url := range urls {
			names[name(url)] = true
		}
		return names
	}
	hs.folders = nil
	hosts, sites, domains := namesOf(kept, weburl.Host), namesOf(kept, weburl.Site), namesOf(kept, weburl.Domain)
	left := map[string]bool{}
	for _, url := range lost {
		const remove = `DELETE FROM _seed_area WHERE is_domain = ? AND name = ?`
		if !hosts[weburl.Host(url)] {
			hs.edit(url).seeded = false
		}
		if !sites[weburl.Site(url)] {
			hs.db.Exec(remove, false, weburl.Site(url))
			hs.db.Exec(`UPDATE _origin SET expires = 0 WHERE url = ?`, weburl.Origin(url)) // so its sitemaps are found if it comes back
		}
		if !domains[weburl.Domain(url)] {
			hs.db.Exec(remove, true, weburl.Domain(url))
		}
		hs.areaVersion++
		if !hs.inSeedArea(url) {
			left[scope.AreaOf(hs.reach, url)] = true
		}
	}
	if len(left) == 0 {
		return nil
	}
	for scan := range hs.db.Rows(`SELECT id, url FROM _page WHERE state <> {state.external}`) {
		var (
			id  int64
			url string
		)
		if scan(&id, &url); left[scope.AreaOf(hs.reach, url)] {
			outside = append(outside, id)
		}
	}
	return outside
}
