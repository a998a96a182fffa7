package frontier

import (
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const maxCachedOrigins = 30_000

// Hosts caches hosts and origins. Changes to them are written as the
// transaction ends, since most visits make one.
type Hosts struct {
	db    *sqlite.Conn
	reach config.Hosts // scope.hosts

	hosts        map[string]*host
	origins      map[string]*origin
	dirtyHosts   map[*host]struct{}
	dirtyOrigins map[*origin]struct{}
	folders      scope.Folders // read when it is needed
	areaVersion  int           // grows whenever the seeds' area does
}

type host struct {
	id                        int64
	crawled, seeded           bool
	admitted                  int
	lastmodTrue, lastmodFalse int
}

type origin struct {
	urlstate.Site
	url  string
	host *host

	inArea      bool
	areaVersion int // at which inArea was looked up
}

func newHosts(db *sqlite.Conn, reach config.Hosts) *Hosts {
	hs := &Hosts{db: db, reach: reach, areaVersion: 1}
	hs.dropCache()
	return hs
}

func (hs *Hosts) configure(reach config.Hosts) {
	hs.reach, hs.folders = reach, nil
	hs.areaVersion++
}

func (hs *Hosts) dropCache() {
	hs.hosts, hs.origins = map[string]*host{}, map[string]*origin{}
	hs.dirtyHosts, hs.dirtyOrigins = map[*host]struct{}{}, map[*origin]struct{}{}
}

// Site returns what is known of a URL's origin.
func (hs *Hosts) Site(url string) urlstate.Site { return hs.originOf(url).Site }

// SetSite replaces what is known of a URL's origin.
func (hs *Hosts) SetSite(url string, site urlstate.Site) {
	o := hs.originOf(url)
	if o.Site != site {
		o.Site = site
		hs.dirtyOrigins[o] = struct{}{}
	}
}

// Pause keeps a URL's host from being asked before a given time.
func (hs *Hosts) Pause(url string, until time.Time) {
	hs.db.Exec(`UPDATE _host SET paused_until = max(paused_until, ?) WHERE id = ?`, until.UnixMilli(), hs.hostOf(url).id)
}

// EndPauses lets every host be asked again.
func (hs *Hosts) EndPauses() {
	hs.db.Exec(`UPDATE _host SET paused_until = ?1 WHERE paused_until > ?1`, hs.db.Now())
}

// hostOf returns a URL's host, adding it if it is new.
func (hs *Hosts) hostOf(url string) *host {
	name := weburl.Host(url)
	if h, ok := hs.hosts[name]; ok {
		return h
	}
	h := &host{}
	if !hs.db.Get(`SELECT id, crawled, seeded, admitted, lastmod_true, lastmod_false FROM _host WHERE name = ?`,
		sqlite.Args{name}, &h.id, &h.crawled, &h.seeded, &h.admitted, &h.lastmodTrue, &h.lastmodFalse) {
		h.id = hs.db.Insert(`INSERT INTO _host (name, domain) VALUES (?, ?)`, name, weburl.Domain(url))
	}
	hs.hosts[strings.Clone(name)] = h
	return h
}

// edit returns a URL's host, whose changes will be stored.
func (hs *Hosts) edit(url string) *host {
	h := hs.hostOf(url)
	hs.dirtyHosts[h] = struct{}{}
	return h
}

func (hs *Hosts) originOf(url string) *origin {
	name := weburl.Origin(url)
	if o, ok := hs.origins[name]; ok {
		return o
	}
	o := &origin{url: strings.Clone(name), host: hs.hostOf(url)}
	hs.db.Get(`SELECT answered_at, error_shape, withheld FROM _origin WHERE url = ?`, sqlite.Args{name}, &o.AnsweredAt, &o.ErrorShape, &o.Withheld)
	hs.origins[o.url] = o
	return o
}

func (hs *Hosts) flush() {
	for h := range hs.dirtyHosts {
		hs.db.Exec(`UPDATE _host SET crawled = ?, seeded = ?, admitted = ?, lastmod_true = ?, lastmod_false = ? WHERE id = ?`,
			h.crawled, h.seeded, h.admitted, h.lastmodTrue, h.lastmodFalse, h.id)
	}
	for o := range hs.dirtyOrigins {
		hs.db.Exec(`INSERT INTO _origin (url, answered_at, error_shape, withheld) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET answered_at = ?2, error_shape = ?3, withheld = ?4`, o.url, o.AnsweredAt, o.ErrorShape, o.Withheld)
	}
	clear(hs.dirtyHosts)
	clear(hs.dirtyOrigins)
	if len(hs.origins)+len(hs.hosts) > 2*maxCachedOrigins {
		hs.dropCache()
	}
}

// countOnlyVisited takes the queued pages out of each host's count of admitted ones.
func (hs *Hosts) countOnlyVisited() {
	hs.flush()
	hs.db.Exec(`UPDATE _host SET admitted = 0 WHERE admitted <> 0`)
	hs.db.Exec(`UPDATE _host SET admitted = visited.pages
		FROM (SELECT host, count(*) AS pages FROM _page WHERE kind = {kind.page} AND visited_at IS NOT NULL GROUP BY host) visited
		WHERE id = visited.host`)
	hs.dropCache()
}

// deleteUnused deletes the hosts that have never had work, and have no URL any more.
func (hs *Hosts) deleteUnused() {
	hs.flush()
	hs.db.Exec(`DELETE FROM _host WHERE NOT crawled AND NOT seeded AND id NOT IN (SELECT host FROM _page)`)
	hs.dropCache()
}
