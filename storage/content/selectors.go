package content

import (
	"encoding/json"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// StoreSelectors keeps the selectors behind a signature. Markdown is made from a
// page's body on demand, and must match its text whatever settings later crawls have.
func (s *Store) StoreSelectors(signature int64, selectors config.Selectors) {
	text, err := json.Marshal(map[string][]string{"content.include": selectors.Include, "content.exclude": selectors.Exclude})
	s.db.Fail(err)
	s.db.Exec(`INSERT OR IGNORE INTO _selector_set VALUES (?, ?)`, signature, string(text))
}

// StoreUnmatched keeps which of a page's include selectors match nothing. If the
// page was read with the same selectors before, it returns those that matched then.
func (s *Store) StoreUnmatched(page int64, unmatched []string, sameSelectors bool) (lost []string) {
	known := sqlite.Column[string](s.db, `SELECT selector FROM _unmatched_selector WHERE page = ?`, page)
	for _, selector := range known {
		if !sameSelectors || !slices.Contains(unmatched, selector) {
			s.db.Exec(`DELETE FROM _unmatched_selector WHERE page = ? AND selector = ?`, page, selector)
		}
	}
	for _, selector := range unmatched {
		isNew := s.db.Exec(`INSERT OR IGNORE INTO _unmatched_selector VALUES (?, ?, iif(?, ?, NULL))`, page, selector, sameSelectors, s.db.Now()) > 0
		if isNew && sameSelectors {
			lost = append(lost, selector)
		}
	}
	return lost
}

// IsLostElsewhere reports whether a selector has also stopped matching a page other than this one.
func (s *Store) IsLostElsewhere(selector string, page int64) bool {
	return s.db.Int(`SELECT 1 FROM _unmatched_selector WHERE selector = ? AND lost_at IS NOT NULL AND page <> ? LIMIT 1`, selector, page) != 0
}
