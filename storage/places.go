package storage

import (
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const maxCachedOrigins = 30_000

// places caches hosts and origins. Changes to them are written as the
// transaction ends, since most visits make one.
type places struct {
	hosts        map[string]*host
	origins      map[string]*origin
	dirtyHosts   map[*host]struct{}
	dirtyOrigins map[*origin]struct{}
	areaVersion  int // grows with the seeds' area
}

type host struct {
	id                        int64
	crawled, seeded           bool
	admitted                  int
	lastmodTrue, lastmodFalse int
}

type origin struct {
	url        string
	host       *host
	answeredAt int64
	errorShape int64

	inArea      bool
	areaVersion int // at which inArea was looked up
}

func newPlaces() places {
	return places{
		hosts: map[string]*host{}, origins: map[string]*origin{},
		dirtyHosts: map[*host]struct{}{}, dirtyOrigins: map[*origin]struct{}{},
		areaVersion: 1,
	}
}

func (w *Writer) hostOf(url string) *host {
	name := weburl.Host(url)
	if h, ok := w.places.hosts[name]; ok {
		return h
	}
	h := &host{}
	if !w.get(`SELECT id, crawled, seeded, admitted, lastmod_true, lastmod_false FROM host WHERE name = ?`,
		args{name}, &h.id, &h.crawled, &h.seeded, &h.admitted, &h.lastmodTrue, &h.lastmodFalse) {
		h.id = w.insert(`INSERT INTO host (name, domain) VALUES (?, ?)`, name, weburl.Domain(url))
	}
	w.places.hosts[strings.Clone(name)] = h
	return h
}

func (w *Writer) originOf(url string) *origin {
	name := weburl.Origin(url)
	if o, ok := w.places.origins[name]; ok {
		return o
	}
	o := &origin{url: strings.Clone(name), host: w.hostOf(url)}
	w.get(`SELECT answered_at, error_shape FROM origin WHERE url = ?`, args{name}, &o.answeredAt, &o.errorShape)
	w.places.origins[o.url] = o
	return o
}

// editHost returns a URL's host, whose changes will be stored.
func (w *Writer) editHost(url string) *host {
	h := w.hostOf(url)
	w.places.dirtyHosts[h] = struct{}{}
	return h
}

// editOrigin returns a URL's origin, whose changes will be stored.
func (w *Writer) editOrigin(url string) *origin {
	o := w.originOf(url)
	w.places.dirtyOrigins[o] = struct{}{}
	return o
}

func (w *Writer) flushPlaces() {
	for h := range w.places.dirtyHosts {
		w.exec(`UPDATE host SET crawled = ?, seeded = ?, admitted = ?, lastmod_true = ?, lastmod_false = ? WHERE id = ?`,
			h.crawled, h.seeded, h.admitted, h.lastmodTrue, h.lastmodFalse, h.id)
	}
	for o := range w.places.dirtyOrigins {
		w.exec(`INSERT INTO origin (url, answered_at, error_shape) VALUES (?1, ?2, ?3)
			ON CONFLICT DO UPDATE SET answered_at = ?2, error_shape = ?3`, o.url, o.answeredAt, o.errorShape)
	}
	clear(w.places.dirtyHosts)
	clear(w.places.dirtyOrigins)
	if len(w.places.origins)+len(w.places.hosts) > 2*maxCachedOrigins {
		w.places = newPlaces()
	}
}

// inSeedArea reports whether a URL passes scope.hosts.
func (w *Writer) inSeedArea(url string) bool {
	o := w.originOf(url)
	if o.areaVersion != w.places.areaVersion {
		const query = `SELECT 1 FROM seed_area WHERE is_domain = ? AND name = ?`
		switch w.settings.Scope.Hosts {
		case config.SeedHosts:
			o.inArea = w.number(query, false, weburl.Site(url)) != 0
		case config.SeedDomains:
			o.inArea = w.number(query, true, weburl.Domain(url)) != 0
		case config.AnyHost:
			o.inArea = true
		}
		o.areaVersion = w.places.areaVersion
	}
	return o.inArea
}

// widenArea takes a URL's site and domain into the seeds' area, and has the
// URLs that were kept out of them judged again.
func (w *Writer) widenArea(url string) {
	const add = `INSERT OR IGNORE INTO seed_area VALUES (?, ?)`
	if w.exec(add, false, weburl.Site(url)) == 0 {
		return
	}
	w.places.areaVersion++
	bare := strings.TrimPrefix(weburl.Host(url), "www.")
	names := []string{bare, "www." + bare}
	if w.exec(add, true, weburl.Domain(url)) > 0 && w.settings.Scope.Hosts == config.SeedDomains {
		names = nil
		for scan := range w.rows(`SELECT name FROM host WHERE domain = ?`, weburl.Domain(url)) {
			var name string
			scan(&name)
			names = append(names, name)
		}
	}
	for _, name := range names {
		w.reconsiderHost(name)
	}
}

// reconsiderHost has the URLs of a host name that are out of scope or private judged again.
func (w *Writer) reconsiderHost(name string) {
	if w.number(`SELECT 1 FROM host WHERE name = ?`, name) == 0 {
		return
	}
	if strings.Contains(name, ":") {
		name = "[" + name + "]"
	}
	for _, scheme := range []string{"http://", "https://"} {
		// After the name comes a slash or a colon, and only digits lie between those.
		for _, id := range w.ids(`SELECT id FROM page WHERE url >= ?1 || '/' AND url < ?1 || ';' AND hold IN (?2, ?3)`,
			scheme+name, holdScope, holdPrivate) {
			w.rediscovered = append(w.rediscovered, rediscovery{id: id})
		}
	}
}
