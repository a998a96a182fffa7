package report

import (
	"context"
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage"
)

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
	seeds := r.seeds()
	if len(seeds) > 0 {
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
