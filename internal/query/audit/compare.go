package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Difference is one thing about a URL that differs between two crawls. Old and
// New are nil where there is no value. For the field "page", they are the URL.
type Difference struct {
	URL   string `json:"url"`
	Field string `json:"field"`
	Old   any    `json:"old"`
	New   any    `json:"new"`
}

// The fields that are not plain values.
const (
	FieldPage = "page"
	FieldText = "text"
)

// snapshot is what one crawl has of a URL, as far as it is compared.
type snapshot struct {
	id                                int64
	url, state                        string
	status                            int
	read, hasFacts, noindex           bool
	title, description, h1, canonical string
	textHash                          string
}

func (s *snapshot) fields() []any {
	return []any{
		&s.id, &s.url, &s.state, &s.status, &s.read, &s.hasFacts, &s.noindex,
		&s.title, &s.description, &s.h1, &s.canonical, &s.textHash,
	}
}

const snapshotQuery = `
	SELECT id, url, state, status, was_read, has_facts, noindex, title, description, h1, canonical, text_hash FROM _snapshots`

// outcome is the HTTP status, or the state of a URL that has none.
func (s *snapshot) outcome() any {
	if s.status != 0 {
		return s.status
	}
	return s.state
}

// pending reports whether the crawl has yet to fetch the URL, so that nothing can be said of it.
func (s *snapshot) pending() bool { return s.state == "queued" }

// Compare calls found for each difference between the baseline and a crawl, in the order of the URLs.
func (b *Baseline) Compare(ctx context.Context, db *storage.DB, found func(Difference) error) error {
	type pair struct{ old, new *snapshot }
	pairs := map[string]pair{}
	for s, err := range scan.Rows(ctx, b.DB, (*snapshot).fields, snapshotQuery) {
		if err != nil {
			return err
		}
		s.url = b.Mappings.apply(s.url)
		pairs[s.url] = pair{old: &s}
	}
	for s, err := range scan.Rows(ctx, db, (*snapshot).fields, snapshotQuery) {
		if err != nil {
			return err
		}
		pairs[s.url] = pair{pairs[s.url].old, &s}
	}
	for _, url := range slices.Sorted(maps.Keys(pairs)) {
		differences, err := b.differences(ctx, db, pairs[url].old, pairs[url].new)
		for _, d := range differences {
			d.URL = url
			err = cmp.Or(err, found(d))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// differences takes nil for the side that lacks the URL.
func (b *Baseline) differences(ctx context.Context, db *storage.DB, before, after *snapshot) (all []Difference, err error) {
	switch {
	case before != nil && before.pending(), after != nil && after.pending():
		return nil, nil
	case before == nil:
		return []Difference{{Field: FieldPage, New: after.url}}, nil
	case after == nil:
		return []Difference{{Field: FieldPage, Old: before.url}}, nil
	}
	compare := func(field string, was, is any) {
		if was != is {
			all = append(all, Difference{Field: field, Old: nilIfEmpty(was), New: nilIfEmpty(is)})
		}
	}
	compare("status", before.outcome(), after.outcome())
	if !before.read || !after.read {
		return all, nil // that all else differs too would only bury the status
	}
	compare("title", before.title, after.title)
	if before.hasFacts && after.hasFacts {
		compare("description", before.description, after.description)
		compare("h1", before.h1, after.h1)
	}
	compare("canonical", b.Mappings.apply(before.canonical), b.Mappings.apply(after.canonical))
	compare("indexable", b.indexable(before), b.indexable(after))

	// Two releases may read one body differently, and only facts show that this one has read both.
	if before.textHash == after.textHash || before.hasFacts != after.hasFacts {
		return all, nil
	}
	const textQuery = `SELECT ifnull(text, '') FROM _texts WHERE page = ?`
	var was, is string
	err = cmp.Or(scan.First(ctx, b.DB, textQuery, []any{before.id}, &was), scan.First(ctx, db, textQuery, []any{after.id}, &is))
	if b.Mappings.applyToText(was) != b.Mappings.applyToText(is) {
		compare(FieldText, was, is)
	}
	return all, err
}

// indexable is as in page_facts, except that a staging page may name its production URL.
func (b *Baseline) indexable(s *snapshot) bool {
	return !s.noindex && (s.canonical == "" || b.Mappings.apply(s.canonical) == s.url)
}

func nilIfEmpty(value any) any {
	if value == "" {
		return nil
	}
	return value
}

// Caveats returns what limits a comparison of the baseline with a crawl.
func (b *Baseline) Caveats(ctx context.Context, db *storage.DB) (caveats []string, err error) {
	shared, err := b.sharesASite(ctx, db)
	if err != nil {
		return nil, err
	}
	if !shared {
		caveats = append(caveats, "the two crawls have no site in common; to compare two origins, give --map OLD=NEW")
	}
	gap, err := Gap(ctx, b.DB)
	if err != nil {
		return nil, err
	}
	if gap != "" {
		caveats = append(caveats, "the earlier crawl may lack pages and faults, as "+gap)
	}
	lacking, err := lacksFacts(ctx, b.DB)
	if lacking {
		caveats = append(caveats, "the earlier crawl lacks descriptions, headings and other facts: "+factsAdvice)
	}
	return caveats, err
}
