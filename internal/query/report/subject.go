package report

import (
	"context"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Subject is what a crawl is of.
type Subject struct {
	// Seeds are the first that were given, up to a hundred.
	Seeds []string
	Total int
}

// ReadSubject returns a crawl's seeds.
func ReadSubject(ctx context.Context, db *storage.DB) (Subject, error) {
	r, listed := newReader(ctx, db), Window{Limit: 100}
	seeds := list(r, single[string], `SELECT url FROM _seed_pages ORDER BY added, url`+listed.sql())
	return Subject{Seeds: seeds, Total: r.total(listed, len(seeds), `SELECT count(*) FROM _seed_pages`)}, r.err
}

// Unlisted counts the seeds that are not in Seeds.
func (s Subject) Unlisted() int { return s.Total - len(s.Seeds) }

// IsAbridged reports whether String leaves some seeds out.
func (s Subject) IsAbridged() bool { return s.Total > seedsNamed }

const seedsNamed = 3

// String names the first seeds as people do, such as "example.com and example.org/docs/".
func (s Subject) String() string {
	var names []string
	for _, seed := range s.Seeds[:min(len(s.Seeds), seedsNamed)] {
		_, name, _ := strings.Cut(ReadableURL(seed), "://")
		if strings.Count(name, "/") == 1 {
			name = strings.TrimSuffix(name, "/")
		}
		names = append(names, name)
	}
	if s.IsAbridged() {
		names = append(names, term.Number(s.Total-seedsNamed)+" more")
	}
	switch len(names) {
	case 0:
		return "a crawl without seeds"
	case 1:
		return names[0]
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
