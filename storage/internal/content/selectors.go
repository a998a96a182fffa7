package content

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// StoreUnmatched keeps which of a page's include selectors match nothing. If the
// page was read with the same selectors before, it returns those that matched then.
func (s *Store) StoreUnmatched(page int64, unmatched []string, sameSelectors bool) (lost []string) {
	known := sqlite.Column[string](s.db, `SELECT selector FROM unmatched_selector WHERE page = ?`, page)
	for _, selector := range known {
		if !sameSelectors || !slices.Contains(unmatched, selector) {
			s.db.Exec(`DELETE FROM unmatched_selector WHERE page = ? AND selector = ?`, page, selector)
		}
	}
	for _, selector := range unmatched {
		isNew := s.db.Exec(`INSERT OR IGNORE INTO unmatched_selector VALUES (?, ?, iif(?, ?, NULL))`, page, selector, sameSelectors, s.db.Now()) > 0
		if isNew && sameSelectors {
			lost = append(lost, selector)
		}
	}
	return lost
}
