package content

import (
	"encoding/json"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// StoreRendering keeps what a visit says about rendering its page. The effect is what the visit did to the page.
func (s *Store) StoreRendering(before *urlstate.Page, v *visit.Visit, effect urlstate.Effect) {
	r := v.Rendering
	switch {
	case r == nil && before.FetchCount == 0: // it can have no row yet
	case r == nil && effect == urlstate.StoreDocument:
		s.dropRendering(before.ID)
	case r == nil && (before.State != urlstate.OK || before.Failures > 0):
		s.db.Exec(`DELETE FROM _rendering WHERE page = ? AND served IS NULL`, before.ID)
		s.db.Exec(`UPDATE _rendering SET problem = NULL WHERE page = ?`, before.ID)
	case r == nil:
	case effect == urlstate.StoreDocument:
		old := s.servedBody(before.ID)
		s.db.Exec(`REPLACE INTO _rendering VALUES (?, ?, ?, nullif(?, 'null'), NULL)`, before.ID, r.Why, s.storeBody(r.Served), s.encode(r.FailedRequests))
		s.bodies.free(old)
	default:
		s.db.Exec(`INSERT INTO _rendering (page, why, problem) VALUES (?1, ?2, nullif(?3, ''))
			ON CONFLICT DO UPDATE SET problem = excluded.problem`, before.ID, r.Why, v.Reason)
	}
}

// IsRendered reports whether a page's stored body is the outcome of its scripts.
func (s *Store) IsRendered(id int64) bool { return s.servedBody(id) != 0 }

func (s *Store) servedBody(id int64) int64 {
	return s.db.Int(`SELECT served FROM _rendering WHERE page = ?`, id)
}

func (s *Store) dropRendering(id int64) {
	served := s.servedBody(id)
	s.db.Exec(`DELETE FROM _rendering WHERE page = ?`, id)
	s.bodies.free(served)
}

func (s *Store) encode(requests []visit.FailedRequest) string {
	data, err := json.Marshal(requests)
	s.db.Fail(err)
	return string(data)
}
