package content

import (
	"net/http"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// unusedBody holds for a body ?1 that no page uses.
const unusedBody = `NOT EXISTS (SELECT 1 FROM _response WHERE body = ?1) AND NOT EXISTS (SELECT 1 FROM _rendering WHERE served = ?1)`

// StoreResponse keeps a visit's response in place of any that the page had before it.
func (s *Store) StoreResponse(before *urlstate.Page, v *visit.Visit) {
	var body, oldBody int64
	if v.Body != nil {
		body = s.storeBody(v.Body)
	}
	if before.State == urlstate.OK {
		oldBody = s.db.Int(`SELECT body FROM _response WHERE page = ?`, before.ID)
	}
	if body != 0 && body == oldBody { // it may have been fetched again because it is damaged
		s.db.Exec(`UPDATE _body SET packed = ?2 WHERE id = ?1 AND packed <> ?2`, body, v.Body.Packed)
	}
	var header strings.Builder
	s.db.Fail(v.Header.Write(&header))
	s.db.Exec(`REPLACE INTO _response VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0))`, before.ID, v.Started.UnixMilli(), v.Status,
		header.String(), v.Header.Get("ETag"), v.Header.Get("Last-Modified"), int64(v.Digest), body)
	s.bodies.free(oldBody)
}

// RefreshResponse takes the validators of a response that confirmed the stored body.
func (s *Store) RefreshResponse(id int64, v *visit.Visit) {
	var absent any = ""
	if v.Status == http.StatusNotModified {
		absent = nil // a 304 need not repeat a validator that still holds
	}
	s.db.Exec(`
		UPDATE _response SET etag = coalesce(nullif(?2, ''), ?4, etag), last_modified = coalesce(nullif(?3, ''), ?4, last_modified)
		WHERE page = ?1 AND (etag <> coalesce(nullif(?2, ''), ?4) OR last_modified <> coalesce(nullif(?3, ''), ?4))`,
		id, v.Header.Get("ETag"), v.Header.Get("Last-Modified"), absent)
}

// DoubtNoIndex takes a 304 for a page that is noindex. If a header made it so and is not repeated, it may be gone,
// which a 304 cannot say. Then it drops the validators, and reports that the page must be fetched in full.
func (s *Store) DoubtNoIndex(id int64, v *visit.Visit) bool {
	if v.Status != http.StatusNotModified || v.Header.Get("X-Robots-Tag") != "" {
		return false
	}
	var header string
	s.db.Get(`SELECT header FROM _response WHERE page = ? AND etag || last_modified <> ''`, sqlite.Args{id}, &header)
	return forbidsIndexing(header) && s.db.Exec(`UPDATE _response SET etag = '', last_modified = '' WHERE page = ?`, id) > 0
}

func forbidsIndexing(header string) bool {
	for line := range strings.Lines(strings.ToLower(header)) {
		directives, isRobotsTag := strings.CutPrefix(line, "x-robots-tag:")
		if isRobotsTag && (strings.Contains(directives, "noindex") || strings.Contains(directives, "none")) {
			return true
		}
	}
	return false
}

// Response returns the header, the packed body and its hash, as stored for a page.
func (s *Store) Response(id int64) (header http.Header, packed, hash []byte) {
	var text string
	s.db.Get(`SELECT header, packed, hash FROM _response r JOIN _body b ON b.id = r.body WHERE r.page = ?`, sqlite.Args{id}, &text, &packed, &hash)
	header, err := httpheader.Parse(text)
	s.db.Fail(err)
	return header, packed, hash
}

// BodyIsDamaged reports whether a page has a stored body that is not what was stored.
func BodyIsDamaged(db *sqlite.Conn, packer *visit.Packer, id int64) bool {
	var packed, hash []byte
	if !db.Get(`SELECT packed, hash FROM _response r JOIN _body b ON b.id = r.body WHERE r.page = ?`, sqlite.Args{id}, &packed, &hash) {
		return false
	}
	_, err := packer.Unpack(packed, hash)
	return err != nil
}

func (s *Store) dropResponse(id int64) {
	body := s.db.Int(`SELECT body FROM _response WHERE page = ?`, id)
	s.db.Exec(`DELETE FROM _response WHERE page = ?`, id)
	s.bodies.free(body)
}

func (s *Store) storeBody(body *visit.Body) int64 {
	id := s.bodies.find(body.Hash)
	if id != 0 {
		return id
	}
	return s.bodies.add(body.Hash, body.Packed)
}
