package audit

import (
	"cmp"
	"context"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// reelections are the classes in which two crawls elected different pages although
// the site says the same of both. Between equal claims the order of fetching
// decides, so a finding that follows from such a difference is not new.
type reelections struct {
	// demoted holds the earlier crawl's canonicals, and the redirects to them.
	demoted map[string]bool
	// replaced gives the earlier crawl's canonical for the present one.
	replaced map[string]string
}

// candidate is a page with what it says about its own election.
type candidate struct {
	url, declared string
	noindex       bool
}

// outcome says which of two pages is the canonical of the other.
type outcome struct{ canonical, copy candidate }

func (o *outcome) fields() []any {
	return []any{&o.canonical.url, &o.canonical.declared, &o.canonical.noindex, &o.copy.url, &o.copy.declared, &o.copy.noindex}
}

func (b *Baseline) reelections(ctx context.Context, db *storage.DB) (reelections, error) {
	r := reelections{demoted: map[string]bool{}, replaced: map[string]string{}}
	before, errBefore := b.outcomes(ctx, b.DB)
	after, errAfter := b.outcomes(ctx, db)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return r, err
	}
	for o := range after {
		if !before[outcome{canonical: o.copy, copy: o.canonical}] {
			continue
		}
		r.demoted[o.copy.url], r.replaced[o.canonical.url] = true, o.copy.url
		for alias, err := range scan.Column[string](ctx, db,
			`SELECT url FROM _pages WHERE lands_on = (SELECT id FROM _pages WHERE url = ?)`, o.copy.url) {
			if err != nil {
				return r, err
			}
			r.demoted[alias] = true
		}
	}
	return r, nil
}

// outcomes returns one for each copy in a crawl.
func (b *Baseline) outcomes(ctx context.Context, db *storage.DB) (map[outcome]bool, error) {
	all := map[outcome]bool{}
	for o, err := range scan.Rows(ctx, db, (*outcome).fields, `
		SELECT k.url, ifnull(k.declared_url, ''), k.noindex, p.url, ifnull(p.declared_url, ''), p.noindex
		FROM _copies c CROSS JOIN _pages k ON k.id = c.canonical CROSS JOIN _pages p ON p.id = c.page`) {
		if err != nil {
			return nil, err
		}
		for _, url := range []*string{&o.canonical.url, &o.canonical.declared, &o.copy.url, &o.copy.declared} {
			*url = b.Mappings.apply(*url)
		}
		all[o] = true
	}
	return all, nil
}

// undo returns a finding about documents as it would be under the earlier crawl's elections.
func (r reelections) undo(f Finding) Finding {
	f.URL, f.Target = cmp.Or(r.replaced[f.URL], f.URL), cmp.Or(r.replaced[f.Target], f.Target)
	return f
}
