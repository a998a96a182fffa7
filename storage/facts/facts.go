// Package facts keeps what only an audit needs: the facts of each page, which
// listings are feeds, the alternates in sitemaps, and the results of asking for
// resources and external links.
//
// It works in a transaction that the caller has begun. Its names are not promised to other programs.
package facts

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Store keeps the facts of a crawl.
type Store struct {
	db *sqlite.Conn

	buffer  bytes.Buffer
	encoder *json.Encoder
}

// New returns the facts of a crawl.
func New(db *sqlite.Conn) *Store {
	s := &Store{db: db}
	s.encoder = json.NewEncoder(&s.buffer)
	s.encoder.SetEscapeHTML(false) // hreflang_issues looks for a URL in the JSON text
	return s
}

// StorePage replaces the facts of a page. For a page that had none, that is usually one statement.
func (s *Store) StorePage(page int64, f *visit.Facts, isFirst bool) {
	var structured any
	if len(f.StructuredData) > 0 {
		structured = "[" + strings.Join(f.StructuredData, ",") + "]"
	}
	s.db.Exec(`
		REPLACE INTO _facts (
			page, html, words, bytes, h1_count, engine_noindex,
			description, h1, lang, published, robots,
			canonicals, alternates,
			body_canonical, body_alternates, invalid_links,
			ids, extracted, structured_data)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		page, f.HTML, int64(f.Words), int64(f.Bytes), int64(f.H1Count), f.EngineNoIndex,
		orNull(f.Description), orNull(f.H1), orNull(f.Lang), orNull(f.Published), orNull(f.Robots),
		s.encode(f.Canonicals, len(f.Canonicals)), s.encode(f.Alternates, len(f.Alternates)),
		orNull(f.BodyCanonical), s.encode(f.BodyAlternates, len(f.BodyAlternates)), s.encode(f.InvalidLinks, len(f.InvalidLinks)),
		orNull(f.IDs), s.encode(f.Extracted, len(f.Extracted)), structured)

	if !isFirst {
		s.db.Exec(`DELETE FROM _resource WHERE page = ?`, page)
	}
	if len(f.Resources) > 0 {
		urls := s.encode(f.Resources, len(f.Resources))
		s.db.Exec(`INSERT OR IGNORE INTO _checked_url (url) SELECT value FROM json_each(?)`, urls)
		s.db.Exec(`INSERT OR IGNORE INTO _resource SELECT ?, c.id FROM json_each(?) CROSS JOIN _checked_url c ON c.url = value`, page, urls)
	}
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// encode returns a list as JSON, or nil if it has no items.
func (s *Store) encode(list any, items int) any {
	if items == 0 {
		return nil
	}
	s.buffer.Reset()
	s.db.Fail(s.encoder.Encode(list))
	return string(bytes.TrimSuffix(s.buffer.Bytes(), []byte("\n")))
}

// StoreListing notes whether a listing is a feed, and the alternates that it gives. Its entries must be known pages.
func (s *Store) StoreListing(page int64, listing *visit.Listing) {
	if listing.Feed {
		s.db.Exec(`INSERT OR IGNORE INTO _feed VALUES (?)`, page)
	} else {
		s.db.Exec(`DELETE FROM _feed WHERE page = ?`, page)
	}
	s.db.Exec(`DELETE FROM _listed_alternates WHERE listing = ?`, page)
	for _, entry := range listing.Entries {
		if len(entry.Alternates) > 0 || entry.OnlyAlternate {
			s.db.Exec(`INSERT INTO _listed_alternates (listing, page, is_entry, alternates) SELECT ?, id, ?, ? FROM _page WHERE url = ?`,
				page, !entry.OnlyAlternate, s.encode(entry.Alternates, len(entry.Alternates)), entry.URL)
		}
	}
}

// Drop forgets the facts of a page that has lost its content.
func (s *Store) Drop(page int64) {
	s.db.Exec(`DELETE FROM _facts WHERE page = ?`, page)
	s.db.Exec(`DELETE FROM _resource WHERE page = ?`, page)
	s.db.Exec(`DELETE FROM _feed WHERE page = ?`, page)
	s.db.Exec(`DELETE FROM _listed_alternates WHERE listing = ?`, page)
}
