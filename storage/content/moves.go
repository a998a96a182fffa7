package content

import (
	"github.com/tiercel-crawler/tiercel/internal/event"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// inherit gives a page that has no present version the versions of the page that has
// last moved to it, and returns that one's URL or "". They are copied, since
// entries about the old URL may still wait for a webhook.
func (s *Store) inherit(id int64) (previousURL string) {
	movedHere := s.db.IDs(`SELECT id FROM _page WHERE lands_on = ? AND state = {state.redirect}`, id)
	if len(movedHere) == 0 {
		return ""
	}
	for _, page := range movedHere {
		was := s.standingOf(page).was
		if was != noRole { // it has moved in this very step
			s.withdraw(page, was)
		}
	}

	var last, since, endedBy, previous int64 // the first three of the page's own last version, if it has been here before
	s.db.Get(`SELECT number, since, ended_by FROM _version WHERE page = ? ORDER BY number DESC LIMIT 1`, sqlite.Args{id}, &last, &since, &endedBy)
	if !s.db.Get(`
		SELECT p.id, p.url FROM _page p JOIN _version v ON v.page = p.id
		WHERE p.lands_on = ?1 AND p.state = {state.redirect} AND (?2 = 0 OR v.ended_by > ?3)
		ORDER BY v.ended_by DESC LIMIT 1`, sqlite.Args{id, last, endedBy}, &previous, &previousURL) {
		return ""
	}
	// A page that moves back gets only the versions that it has not had.
	first := s.db.Int(`
		SELECT min(number) FROM _version
		WHERE page = ?1 AND (?3 = 0 OR since > ?2 OR (since < ?2 AND number = (SELECT max(number) FROM _version WHERE page = ?1)))`, previous, since, last)
	shift := int64(0)
	if last != 0 {
		shift = last + 1 - first
	}
	s.db.Exec(`
		INSERT OR FAIL INTO _version
		SELECT ?1, number + ?2, since, reread, text_only, ended_by, title, text_size, base, base_marks, pieces, added
		FROM _version WHERE page = ?3 AND number >= nullif(?4, 0)`, id, shift, previous, first)
	s.pages.Edit(previous, func(p *urlstate.Page) {
		if p.LostAt != 0 && s.IsWatched(p.URL, p.Found) {
			s.LogEvent(event.PageRecovered, p.URL, "it has moved, and has content at its new address")
		}
		p.LostAt = 0
	})
	return previousURL
}

// heirSQL finds the page that ?1 has moved to, if that has come since ?1 was last seen and is unchanged since.
// In a first crawl any later page has, so it must also have the same title, or have come only lately.
const heirSQL = `
	SELECT heir.page, heir.since < added.at, added.id
	FROM _page p
	JOIN _version v ON v.page = p.id
	JOIN _current_versions heir ON heir.page = p.lands_on
	LEFT JOIN _change_log added ON added.page = heir.page AND added.version = heir.version AND added.kind = {change.added}
	WHERE p.id = ?1 AND p.state = {state.redirect}
		AND (added.id IS NOT NULL OR heir.version = 1)
		AND NOT EXISTS (SELECT 1 FROM _version WHERE page = heir.page AND ended_by >= v.ended_by)
		AND NOT EXISTS (SELECT 1 FROM _change_log WHERE page = heir.page AND version = heir.version AND previous_url IS NOT NULL)
		AND ifnull(added.at, heir.since) > max(p.checked_at, v.since)
		AND (heir.title = v.title OR ifnull(added.at, heir.since) > (p.checked_at + p.visited_at) / 2)
	ORDER BY v.number DESC, added.id DESC LIMIT 1`

// handOver takes a page that has moved. If the crawl has found its new address first, as by a
// link, it adds that page again, this time with the versions of the old one.
func (s *Store) handOver(id int64) {
	var (
		heir, entry int64
		wasResumed  bool // its present version is one from an earlier time at this address
	)
	if !s.db.Get(heirSQL, sqlite.Args{id}, &heir, &wasResumed, &entry) {
		return
	}
	st := s.standingOf(heir)
	if st.was != st.is || !st.same {
		return
	}
	if wasResumed {
		s.archive(heir, st.is, 0)
	}
	s.db.Exec(`DELETE FROM `+string(st.is)+` WHERE page = ?`, heir)
	previousURL := s.inherit(heir)
	version, differs := s.resumeVersions(heir, st.is)
	s.db.Exec(`UPDATE _change_log SET previous_url = nullif(?, ''), version = ?, differs = 0 WHERE id = ?`, previousURL, version, entry)
	if differs {
		s.keepUntilDelivered(heir, version-1, s.logEdit(heir, st.is, version))
	}
}
