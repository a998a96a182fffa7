package report

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage"
)

// ErrNotFound is matched by the errors for what a crawl does not hold.
var ErrNotFound = errors.New("not in the crawl")

// Page is a URL as lists show it.
type Page struct {
	ID          int64          `json:"-"`
	URL         string         `json:"url"`
	Title       string         `json:"title,omitzero"`
	State       urlstate.State `json:"state"`
	Reason      string         `json:"reason,omitzero"`
	Status      int            `json:"status,omitzero"`
	Layer       Layer          `json:"layer"`
	Rank        Rank           `json:"pagerank,omitzero"`
	Duplicate   string         `json:"duplicate,omitzero"`  // "exact" or "near" for a copy
	Similarity  Share          `json:"similarity,omitzero"` // of a copy to its canonical
	NoIndex     bool           `json:"noindex,omitzero"`
	Failing     bool           `json:"failing,omitzero"` // it is kept as it was, although its last visit failed
	ClassSize   int            `json:"-"`                // 0 without a class
	LastFetched Time           `json:"last_fetched,omitzero"`
}

// Likeness is a copy's similarity as it is shown. A near copy differs somewhere, even if its sketch does not.
func (p Page) Likeness() Share {
	if p.Duplicate == "near" {
		return min(p.Similarity, 0.99)
	}
	return p.Similarity
}

// pageColumns selects a Page from _pages p.
const pageColumns = ` p.id, p.url, ifnull(p.title, ''), p.state, ifnull(p.reason, ''), ifnull(p.status, 0), p.layer,
	ifnull(p.rank, 0), ifnull(p.duplicate, ''), ifnull(p.similarity, 0), p.noindex, p.failing, ifnull(p.class_size, 0), p.fetched_at `

func (p *Page) fields() []any {
	return []any{
		&p.ID, &p.URL, &p.Title, &p.State, &p.Reason, &p.Status, &p.Layer,
		&p.Rank, &p.Duplicate, &p.Similarity, &p.NoIndex, &p.Failing, &p.ClassSize, &p.LastFetched,
	}
}

// page fails the report if there is no such page.
func (r *reader) page(id int64) (p Page) {
	found := r.get(`SELECT`+pageColumns+`FROM _pages p WHERE p.id = ?`, args{id}, p.fields()...)
	if !found && r.err == nil {
		r.err = fmt.Errorf("page %d is %w", id, ErrNotFound)
	}
	return p
}

// Find returns the page at a URL as people type it: perhaps without a scheme,
// with a fragment or tracking parameters, or with a slash or "www." too many or
// too few. A path alone is looked for on the seeds' sites.
func Find(ctx context.Context, db *storage.DB, typed string) (Page, error) {
	r := newReader(ctx, db)
	typed = strings.Trim(typed, " \t\r\n<>\"")
	candidates := r.spellings(typed)
	for _, url := range candidates {
		var id int64
		if r.get(`SELECT id FROM _pages WHERE url = ?`, args{url}, &id) {
			page := r.page(id)
			return page, r.err
		}
	}
	hint := r.hint(candidates)
	if r.err != nil {
		return Page{}, r.err
	}
	return Page{}, fmt.Errorf("%q is %w; %s", typed, ErrNotFound, hint)
}

// spellings returns the normalised URLs that typed may stand for, likeliest first.
func (r *reader) spellings(typed string) []string {
	var absolute []string
	scheme, rest, hasScheme := strings.Cut(typed, "://")
	switch {
	case hasScheme && !strings.ContainsAny(scheme, "/?#"):
		absolute = []string{typed}
		if strings.HasPrefix(strings.ToLower(scheme), "http") {
			absolute = append(absolute, "https://"+rest, "http://"+rest)
		}
	case strings.HasPrefix(typed, "/") && !strings.HasPrefix(typed, "//"):
		for _, seed := range r.seeds() {
			absolute = append(absolute, weburl.Origin(seed)+typed)
		}
	default:
		absolute = []string{"https://" + typed, "http://" + typed}
	}

	// A URL that was stored under other settings may hold what is dropped now.
	var urls []string
	keeping, dropping := weburl.NewNormalizer(nil), weburl.NewNormalizer(r.settings().Scope.DropParams)
	for _, normalizer := range []*weburl.Normalizer{keeping.WithRoutes(), dropping.WithRoutes(), keeping, dropping} {
		for _, raw := range absolute {
			if url, err := normalizer.Parse(raw); err == nil {
				urls = append(urls, url)
			}
		}
	}
	for _, vary := range []func(string) string{toggleSlash, toggleWWW} {
		for _, url := range urls {
			urls = append(urls, vary(url))
		}
	}
	return urls
}

// seeds returns the first few seeds and where they redirect to.
func (r *reader) seeds() []string {
	return list(r, single[string], `SELECT url FROM _pages WHERE is_seed LIMIT 20`)
}

func single[T any](value *T) []any { return []any{value} }

func toggleSlash(url string) string {
	path, _, _ := strings.Cut(url, "?")
	query := url[len(path):]
	if bare, ok := strings.CutSuffix(path, "/"); ok {
		return bare + query
	}
	return path + "/" + query
}

func toggleWWW(url string) string {
	scheme, rest, _ := strings.Cut(url, "://")
	if bare, ok := strings.CutPrefix(rest, "www."); ok {
		return scheme + "://" + bare
	}
	return scheme + "://www." + rest
}

// hint names the known URL that shares the longest start with a candidate, if
// that is most of its path.
func (r *reader) hint(candidates []string) string {
	if len(candidates) == 0 {
		return "give an http or https URL"
	}
	nearest, longest := "", 0
	for _, url := range candidates {
		for _, neighbour := range list(r, single[string], `
			SELECT * FROM (SELECT url FROM _pages WHERE url >= ?1 ORDER BY url LIMIT 1) UNION ALL
			SELECT * FROM (SELECT url FROM _pages WHERE url < ?1 ORDER BY url DESC LIMIT 1)`, url) {
			shared := sharedPrefix(url, neighbour) - len(weburl.Origin(url))
			if shared > max(longest, len(weburl.RequestURI(url))/2) {
				nearest, longest = neighbour, shared
			}
		}
	}
	if nearest != "" {
		return "the nearest known URL is " + nearest
	}
	if seeds := r.seeds(); len(seeds) > 0 {
		return "no URL like it is known, and the crawl starts at " + seeds[0]
	}
	return "it has no pages yet"
}

func sharedPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
