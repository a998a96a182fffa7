package audit

import (
	"context"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Baseline is an earlier crawl, to compare the present one with.
type Baseline struct {
	DB       *storage.DB
	Mappings Mappings
}

// Mapping says that the URLs under Old in the earlier crawl are under New in the present one.
type Mapping struct{ Old, New string }

// ParseMapping reads OLD=NEW, where each is an origin, perhaps with a path.
func ParseMapping(text string) (Mapping, error) {
	sides := strings.Split(text, "=")
	if len(sides) != 2 {
		return Mapping{}, fmt.Errorf("%q is not OLD=NEW, such as https://example.com=https://staging.example.com", text)
	}
	for i, side := range sides {
		url, err := weburl.NewNormalizer(nil).Parse(strings.TrimSpace(side))
		if err != nil {
			return Mapping{}, fmt.Errorf("%q: %w; write it as https://example.com", side, err)
		}
		sides[i] = strings.TrimSuffix(url, "/") + "/"
	}
	return Mapping{Old: sides[0], New: sides[1]}, nil
}

// Mappings translate URLs. The first that fits counts.
type Mappings []Mapping

// apply returns a URL as the present crawl would have it. It is also for that
// crawl's own links and canonicals, since a staging site often names production.
func (all Mappings) apply(url string) string {
	for _, m := range all {
		if len(m.New) > len(m.Old) && strings.HasPrefix(url, m.New) {
			break // New is a folder of Old, and the URL is already in it
		}
		if rest, ok := strings.CutPrefix(url, m.Old); ok {
			return m.New + rest
		}
	}
	return url
}

// applyToText does for the URLs that a text spells out what apply does for one.
func (all Mappings) applyToText(text string) string {
	for _, m := range all {
		before, after := strings.TrimSuffix(m.Old, "/"), strings.TrimSuffix(m.New, "/")
		text = strings.NewReplacer(after, after, before, after).Replace(text)
	}
	return text
}

// sharesASite reports whether the two crawls have a seed's origin in common, once it is mapped.
func (b *Baseline) sharesASite(ctx context.Context, db *storage.DB) (shared bool, err error) {
	for seed, err := range scan.Column[string](ctx, b.DB, `SELECT url FROM _pages WHERE is_seed LIMIT 100`) {
		if err == nil {
			err = scan.First(ctx, db, `SELECT EXISTS (SELECT 1 FROM _origins WHERE url = ?)`, []any{weburl.Origin(b.Mappings.apply(seed))}, &shared)
		}
		if shared || err != nil {
			return shared, err
		}
	}
	return false, nil
}

// identity is what makes two findings of a check the same finding.
type identity uint8

const (
	byURLAndTarget identity = iota // and the cause
	byURL                          // and the cause; a page may move from one sitemap file to the next
	bySimilarGroup                 // the page is among similar ones; which pair depends on the order of fetching
)

// knows returns a test of whether the baseline has a finding of the crawl in db too. A nil Baseline has none.
func (b *Baseline) knows(ctx context.Context, db *storage.DB, c Check) (func(Finding) bool, error) {
	if b == nil {
		return func(Finding) bool { return false }, nil
	}
	known := map[xxh3.Uint128]bool{}
	for f, err := range c.findings(ctx, b.DB, allRows, 0) {
		if err != nil {
			return nil, err
		}
		for _, key := range b.keys(c, f) {
			known[key] = true
		}
	}
	has := func(f Finding) bool {
		keys := b.keys(c, f)
		return known[keys[0]] && known[keys[1]]
	}
	if c.faultyCopy == nil && !c.ofDocuments {
		return has, nil
	}
	r, err := b.reelections(ctx, db)
	if c.ofDocuments {
		return func(f Finding) bool { return has(f) || has(r.undo(f)) }, err
	}
	return func(f Finding) bool { return has(f) || r.demoted[c.faultyCopy(f)] }, err
}

// keys returns hashes, since a site can have millions of findings. Only a pair has two that differ.
func (b *Baseline) keys(c Check, f Finding) [2]xxh3.Uint128 {
	url, target := b.Mappings.apply(f.URL), b.Mappings.apply(f.Target)
	switch c.identity {
	case bySimilarGroup:
		return [2]xxh3.Uint128{xxh3.HashString128(url), xxh3.HashString128(target)}
	case byURL:
		target = ""
	case byURLAndTarget:
	}
	key := xxh3.HashString128(url + "\n" + target + "\n" + b.Mappings.apply(f.Cause))
	return [2]xxh3.Uint128{key, key}
}
