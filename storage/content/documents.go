package content

import (
	"bytes"
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/event"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

// A role says why a page has versions. It is the name of the table that has the present one.
type role string

const (
	noRole       role = ""
	documentRole role = "_document"     // a canonical that is not noindex
	watchedRole  role = "_watched_page" // any other seed or pinned page with text
)

// IsWatched reports whether a page is watched under the present settings.
func (s *Store) IsWatched(url string, found urlstate.Found) bool {
	layers := &s.settings.Layers
	return layers.Watches(url, found.Seed()) || pagetable.InheritedPin(s.db, layers, url) != scheduler.Base
}

// standing is a page as it was last published, and as it is now.
type standing struct {
	was, is  role
	same     bool // its text and title are those of its present version
	forwards bool // it has moved for good
	watched  bool
}

func (s *Store) standingOf(id int64) (st standing) {
	var (
		url                 string
		found               urlstate.Found
		hasText, isDocument bool
	)
	s.db.Get(`
		SELECT p.url, p.found, p.text IS NOT NULL, k.canonical IS p.id AND NOT p.noindex, p.lands_on IS NOT NULL,
			CASE WHEN d.page THEN '_document' WHEN w.page THEN '_watched_page' END,
			ifnull(d.text, w.text) IS p.text AND ifnull(d.title, w.title) IS ifnull(p.title, '')
		FROM _page p
		LEFT JOIN _content c ON c.id = p.content
		LEFT JOIN _class k ON k.id = c.class
		LEFT JOIN _document d ON d.page = p.id
		LEFT JOIN _watched_page w ON w.page = p.id
		WHERE p.id = ?`, sqlite.Args{id}, &url, &found, &hasText, &isDocument, &st.forwards, (*string)(&st.was), &st.same)
	st.watched = s.IsWatched(url, found)
	switch {
	case isDocument:
		st.is = documentRole
	case hasText && st.watched:
		st.is = watchedRole
	}
	return st
}

// Publish brings a page's present version up to date, and logs the difference.
func (s *Store) Publish(id int64) {
	st := s.standingOf(id)
	published, edited := s.publishedMarks[id]
	if edited && st.same {
		st.same = bytes.Equal(published, s.marks(id))
	}
	if s.relabelled[id] {
		st.same = st.same && st.is != documentRole
		if s.db.Int(`SELECT 1 FROM _variant WHERE page = ?`, id) != 0 {
			s.LogVariant(id, urlstate.Changed)
		}
	}
	if st.was == st.is && st.is != noRole && !st.same {
		s.change(id, st.is)
	}
	if st.was != st.is && st.was != noRole {
		s.withdraw(id, st.was)
	}
	if st.was != st.is && st.is != noRole {
		s.add(id, st.is)
	}
	if st.forwards {
		s.handOver(id)
	}
	if st.watched {
		s.publishDetours(id, st.was == noRole || st.is == noRole)
	}
	delete(s.publishedMarks, id)
	delete(s.relabelled, id)
}

// add gives a page a role. If it has had one before, here or at an address that has moved here, its versions go on.
func (s *Store) add(id int64, as role) {
	previousURL := s.inherit(id)
	version, differs := s.resumeVersions(id, as)
	var entry int64
	switch {
	case as == documentRole:
		entry = s.db.Insert(`
			INSERT OR FAIL INTO _change_log (at, page, kind, version, previous_url, differs) VALUES (?, ?, {change.added}, ?, nullif(?, ''), ?)`,
			s.db.Now(), id, version, previousURL, differs)
	case differs:
		entry = s.logEdit(id, as, version)
	}
	if differs {
		s.keepUntilDelivered(id, version-1, entry)
	}
}

// change makes a page's content its next version.
func (s *Store) change(id int64, as role) {
	version := s.presentVersion(id, as) + 1
	s.addVersion(id, as, s.logEdit(id, as, version))
}

// withdraw ends a page's role, and keeps its last version.
func (s *Store) withdraw(id int64, as role) {
	if as == documentRole {
		s.logChange(id, urlstate.Removed, s.presentVersion(id, as))
	}
	s.archive(id, as, s.lastEntry())
	s.db.Exec(`DELETE FROM `+string(as)+` WHERE page = ?`, id)
}

// logEdit tells of a version that differs from the one before, and returns the id by which webhooks get that.
func (s *Store) logEdit(id int64, as role, version int64) int64 {
	switch {
	case as == documentRole:
		return s.logChange(id, urlstate.Changed, version)
	case s.reanalysed[id]: // the site has not changed, and no index holds the page
		return s.lastEntry()
	}
	var url string
	s.db.Get(`SELECT url FROM _page WHERE id = ?`, sqlite.Args{id}, &url)
	return s.logEvent(event.PageChanged, url, fmt.Sprintf("it has changed from version %d to %d", version-1, version), version)
}

// logChange adds an entry about a version of a document to the change log, and returns its id.
func (s *Store) logChange(id int64, change urlstate.Change, version int64) int64 {
	return s.db.Insert(`INSERT OR FAIL INTO _change_log (at, page, kind, version) VALUES (?, ?, ?, ?)`, s.db.Now(), id, change, version)
}

// LogVariant adds an entry about a page's variant to the change log.
func (s *Store) LogVariant(id int64, change urlstate.Change) {
	s.db.Exec(`INSERT OR FAIL INTO _change_log (at, page, kind, variant) VALUES (?, ?, ?, 1)`, s.db.Now(), id, change)
}
