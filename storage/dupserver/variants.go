package dupserver

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// No rule is right on every pair of pages, so a merge must lose no words. A copy's variant is the
// lines of its text that its canonical lacks. Of the copies in a class that have one text, one holds it.
//
// Whatever could alter a variant marks its page or its class as stale, and the end of the step brings
// those up to date. That takes linear time, and a page without copies is never marked.

// VariantChange says that a page's variant was added, changed or removed.
type VariantChange struct {
	Page int64
	Kind urlstate.Change
}

// staleVariants is what has been marked since the last step.
type staleVariants struct {
	classes map[int64]bool
	pages   map[int64]bool // true if the page itself was edited, which its lines alone may not show
}

func newStaleVariants() staleVariants { return staleVariants{map[int64]bool{}, map[int64]bool{}} }

func (v staleVariants) addClass(class int64) { v.classes[class] = true }

func (v staleVariants) addPage(page int64, isEdited bool) { v.pages[page] = v.pages[page] || isEdited }

// A basis is all that a variant's lines follow from. It is zero for a page that can have none.
type basis struct {
	canonical int64
	source    int64 // the id of the copy's main text
}

// VariantBases is a subquery of the copies that could have a variant, each with its basis.
const VariantBases = `(
	SELECT p.id AS page, k.canonical, p.text AS source, ifnull(p.title, '') AS title
	FROM _page p CROSS JOIN _content c ON c.id = p.content CROSS JOIN _class k ON k.id = c.class
	CROSS JOIN _page canonical ON canonical.id = k.canonical
	WHERE NOT p.noindex AND p.text <> canonical.text)`

type variant struct {
	basis
	title, text string
}

// A variantUpdate brings the stale variants up to date.
type variantUpdate struct {
	*Server
	edited  map[int64]bool
	changes []VariantChange

	// The copies of one class come together, so these two spare most of the work.
	original   *dedup.Original
	originalOf int64
	addNothing map[basis]bool
}

// variantWork is a stale page with the variant that it has, which is zero for none, and that it may have.
type variantWork struct {
	page        int64
	had, wanted variant
}

func (s *Server) updateVariants() []VariantChange {
	if len(s.stale.pages)+len(s.stale.classes) == 0 {
		return nil
	}
	stale := s.stale
	s.stale = newStaleVariants()
	for class := range stale.classes {
		for _, page := range s.db.IDs(`SELECT p.id FROM _content c CROSS JOIN _page p ON p.content = c.id WHERE c.class = ?`, class) {
			stale.addPage(page, false)
		}
	}
	u := variantUpdate{Server: s, edited: stale.pages, addNothing: map[basis]bool{}}
	var holders, others []variantWork
	for _, page := range slices.Sorted(maps.Keys(stale.pages)) {
		w := u.load(page)
		if w.had.basis == (basis{}) {
			others = append(others, w)
			continue
		}
		holders = append(holders, w)
		if w.had.basis != w.wanted.basis {
			others = append(others, u.vacate(w, stale.pages)...)
		}
	}
	// Those that hold a variant come first, so that it stays under its URL if it can.
	for _, work := range [][]variantWork{holders, others} {
		slices.SortStableFunc(work, func(a, b variantWork) int { return cmp.Compare(a.wanted.canonical, b.wanted.canonical) })
		for _, w := range work {
			u.settle(w)
		}
	}
	return u.changes
}

// load leaves out the lines themselves, which may be long.
func (u *variantUpdate) load(page int64) variantWork {
	w := variantWork{page: page}
	u.db.Get(`SELECT canonical, source, title FROM _variant WHERE page = ?`, sqlite.Args{page}, &w.had.canonical, &w.had.source, &w.had.title)
	u.db.Get(`SELECT canonical, source, title FROM `+VariantBases+` WHERE page = ?`,
		sqlite.Args{page}, &w.wanted.canonical, &w.wanted.source, &w.wanted.title)
	return w
}

// vacate frees the variant that a page can no longer hold, and returns the next copy with that text unless that is stale anyway.
func (u *variantUpdate) vacate(w variantWork, stale map[int64]bool) []variantWork {
	u.db.Exec(`UPDATE _variant SET source = 0 WHERE page = ?`, w.page)
	next := u.db.Int(`SELECT page FROM `+VariantBases+` WHERE source = ? AND canonical = ? ORDER BY page LIMIT 1`, w.had.source, w.had.canonical)
	_, isStale := stale[next]
	if next == 0 || isStale {
		return nil
	}
	return []variantWork{u.load(next)}
}

// settle gives a page the variant that it should have, if any.
func (u *variantUpdate) settle(w variantWork) {
	hadOne := u.db.Get(`SELECT text FROM _variant WHERE page = ?`, sqlite.Args{w.page}, &w.had.text)
	v := w.wanted
	v.text = u.linesFor(w.page, v.basis)
	switch {
	case v.text == "" && !hadOne:
	case v.text == "":
		u.db.Exec(`DELETE FROM _variant WHERE page = ?`, w.page)
		u.changes = append(u.changes, VariantChange{w.page, urlstate.Removed})
	case !hadOne:
		u.db.Exec(`INSERT OR FAIL INTO _variant VALUES (?, ?, ?, ?, ?)`, w.page, v.canonical, v.source, v.title, v.text)
		u.changes = append(u.changes, VariantChange{w.page, urlstate.Added})
	case v != w.had || u.edited[w.page]:
		u.db.Exec(`UPDATE OR FAIL _variant SET canonical = ?, source = ?, title = ?, text = ? WHERE page = ?`,
			v.canonical, v.source, v.title, v.text, w.page)
		u.changes = append(u.changes, VariantChange{w.page, urlstate.Changed})
	}
}

// linesFor returns what a page adds to its canonical, or "" if that is nothing or another page holds it.
func (u *variantUpdate) linesFor(page int64, b basis) string {
	if b == (basis{}) || u.addNothing[b] {
		return ""
	}
	if u.db.Int(`SELECT 1 FROM _variant WHERE source = ? AND canonical = ? AND page <> ?`, b.source, b.canonical, page) != 0 {
		return ""
	}
	if u.originalOf != b.canonical {
		u.original, u.originalOf = dedup.NewOriginal(u.textOf(b.canonical)), b.canonical
	}
	lines := u.original.Variant(u.textOf(page))
	u.addNothing[b] = lines == ""
	return lines
}
