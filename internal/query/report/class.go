package report

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Class is a set of pages with the same content.
type Class struct {
	Code      string `json:"class"`
	Size      int    `json:"size"`
	Canonical Page   `json:"canonical"`
	// Threshold is the rank above which a copy takes over, or 0 if the canonical has no rank.
	Threshold Rank   `json:"switch_above,omitzero"`
	Copies    []Copy `json:"copies"` // highest rank first

	// Why says what decides between the members, and RankDecides whether some copy
	// could take over by its rank. Lists of classes leave both out.
	Why         string `json:"why,omitzero"`
	RankDecides bool   `json:"-"`

	id      int64
	contest contest
}

// Copy is a member of a class other than its canonical.
type Copy struct {
	Page
	// Handled says that the site marks it as a copy: it is noindex, or names its canonical.
	Handled bool `json:"handled"`
	// Yields, unless empty, says why it cannot take over whatever its rank, in words that can follow "it".
	Yields string `json:"yields,omitzero"`
	// Threshold is the PageRank above which it takes over. It differs from the class's if it is on another domain.
	Threshold Rank `json:"switch_above,omitzero"`
	// Variant is the lines of its text that the canonical lacks.
	Variant string `json:"variant,omitzero"`
}

func (c *Copy) fields() []any { return append(c.Page.fields(), &c.Handled, &c.Variant) }

// Election is a change of canonical.
type Election struct {
	At      Time   `json:"at"`
	OldURL  string `json:"old_url"`
	NewURL  string `json:"new_url"`
	OldRank Rank   `json:"old_pagerank,omitzero"`
	NewRank Rank   `json:"new_pagerank,omitzero"`
	Reason  string `json:"reason"`
}

const classesWithCanonical = `
	SELECT k.id, k.code, k.size,` + pageColumns + `
	FROM _classes k CROSS JOIN _pages p ON p.id = k.canonical `

func (c *Class) fields() []any {
	return slices.Concat([]any{&c.id, &c.Code, &c.Size}, c.Canonical.fields())
}

// ReadContent counts documents, classes and copies.
func ReadContent(ctx context.Context, db *storage.DB) (Content, error) {
	r := newReader(ctx, db)
	content := r.content()
	return content, r.err
}

// Classes yields the classes that have copies, each with some of those. Classes with
// a copy that the site does not mark as one come first, and of those the largest.
func Classes(ctx context.Context, db *storage.DB, classes, copies Window) iter.Seq2[Class, error] {
	return func(yield func(Class, error) bool) {
		r := newReader(ctx, db)
		settings := r.settings()
		// Sorting by has_unhandled would look into every class, rather than only as far as the window goes.
		for _, id := range list(r, single[int64], `
			WITH sorted AS MATERIALIZED (
				SELECT k.id FROM _classes k CROSS JOIN _pages p ON p.id = k.canonical
				WHERE k.size > 1 ORDER BY k.size DESC, p.rank DESC, k.id)
			SELECT id FROM sorted WHERE (SELECT has_unhandled FROM _classes WHERE id = sorted.id)
			UNION ALL
			SELECT id FROM sorted WHERE NOT (SELECT has_unhandled FROM _classes WHERE id = sorted.id)`+classes.sql()) {
			// A running crawl may have dissolved it since.
			if class, ok := r.class(id, copies, settings); ok && r.err == nil && !yield(class, nil) {
				return
			}
		}
		if r.err != nil {
			yield(Class{}, r.err)
		}
	}
}

// ClassOf returns the class of a page, with some of its copies.
func ClassOf(ctx context.Context, db *storage.DB, id int64, copies Window) (Class, error) {
	r := newReader(ctx, db)
	page := r.page(id)
	class, ok := r.class(r.classID(id), copies, r.settings())
	if !ok && r.err == nil {
		return class, &NoTextError{page}
	}
	class.Why, class.RankDecides = class.contest.why()
	return class, r.err
}

// NoTextError is the error for asking about the text or class of a page that has neither.
type NoTextError struct{ Page Page }

func (e *NoTextError) Error() string {
	why := "its state is " + e.Page.State.String()
	if e.Page.State == urlstate.OK {
		why = "it is empty, or a sitemap or feed"
	}
	if e.Page.Reason != "" {
		why += " (" + e.Page.Reason + ")"
	}
	return fmt.Sprintf("%s has no text and so no class: %s", e.Page.URL, why)
}

func (r *reader) classID(page int64) (id int64) {
	r.get(`SELECT ifnull(class_id, 0) FROM _pages WHERE id = ?`, args{page}, &id)
	return id
}

func (r *reader) class(id int64, copies Window, settings *config.Config) (c Class, ok bool) {
	if !r.get(classesWithCanonical+`WHERE k.id = ?`, args{id}, c.fields()...) {
		return c, false
	}
	if c.Canonical.Rank > 0 {
		c.Threshold = Rank(settings.Dedup.Margins().Bar(float64(c.Canonical.Rank)))
	}
	c.Copies = list(r, (*Copy).fields, `
		SELECT`+pageColumns+`, p.handled, ifnull((SELECT text FROM _own_lines WHERE page = p.id), '') FROM _pages p
		WHERE p.id IN (SELECT page FROM _members WHERE class = ? AND page <> ? ORDER BY rank DESC, arrival`+copies.sql()+`)
		ORDER BY p.rank DESC, p.arrival`, id, c.Canonical.ID)
	c.contest = r.contest(&c, settings)
	bars := map[int64]Rank{}
	for _, member := range c.contest.copies {
		bars[member.ID] = c.contest.bar(member)
	}
	for i := range c.Copies {
		id := c.Copies[i].ID
		c.Copies[i].Yields, c.Copies[i].Threshold = c.contest.yields[id], bars[id]
	}
	return c, true
}

// Elections returns the last elections that led to a canonical, latest first.
func Elections(ctx context.Context, db *storage.DB, canonical int64, limit int) ([]Election, error) {
	r := newReader(ctx, db)
	elections := r.elections(canonical, limit)
	return elections, r.err
}

// elections walks back from each canonical to the one that it replaced, because
// the log does not name classes. If the page has lost an election since it last
// won one, those elections were about another class, and none is returned.
func (r *reader) elections(canonical int64, limit int) []Election {
	return list(r, func(e *Election) []any { return []any{&e.At, &e.OldURL, &e.NewURL, &e.OldRank, &e.NewRank, &e.Reason} }, `
		WITH RECURSIVE line(id) AS (
			SELECT won FROM (SELECT max(id) AS won FROM _elections WHERE new_page = ?1)
			WHERE NOT EXISTS (SELECT 1 FROM _elections WHERE id > won AND old_page = ?1)
			UNION ALL
			SELECT (SELECT max(id) FROM _elections WHERE new_page = e.old_page AND id < e.id)
			FROM line JOIN _elections e USING (id) LIMIT ?2)
		SELECT e.at, e.old_url, e.new_url, ifnull(e.old_rank, 0), ifnull(e.new_rank, 0), e.reason
		FROM line JOIN _elections e USING (id)
		ORDER BY e.id DESC`, canonical, limit)
}
