package frontier

import (
	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// ListReading is one pass over a file of seeds. Each seed keeps the last pass that gave it.
type ListReading struct{ list, number int64 }

// BeginList starts a pass over the file with an absolute path.
func (s *Seeds) BeginList(path string) ListReading {
	return ListReading{list: int64(xxh3.HashString(path)), number: s.db.Int(`SELECT max(reading) FROM _seed`) + 1}
}

// AddListed is [Seeds.Add] for a seed in a file.
func (s *Seeds) AddListed(seed seeds.Seed, reading ListReading) {
	s.Add(seed)
	id, _ := s.pages.Find(seed.URL)
	s.db.Exec(`UPDATE _seed SET list = ?, reading = ? WHERE page = ?`, reading.list, reading.number, id)
}

// Unlisted returns the seeds that a file had once, and did not have in a pass that has ended.
// One that was given without a scheme may have fallen back to http.
func (s *Seeds) Unlisted(reading ListReading) []string {
	return sqlite.Column[string](s.db, `
		SELECT iif(kind = {kind.abandoned}, 'http' || substr(url, length('https') + 1), url)
		FROM _seed CROSS JOIN _page ON id = page WHERE list = ? AND reading < ? ORDER BY id`, reading.list, reading.number)
}
