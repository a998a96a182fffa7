package search

import "slices"

// standInsSQL lists the copies under a prefix with their canonicals, exact copies and high ranks first.
const standInsSQL = `
	SELECT k.canonical, m.id FROM _class k CROSS JOIN _content c ON c.class = k.id CROSS JOIN _page m ON m.content = c.id
	WHERE k.size > 1 AND m.id <> k.canonical AND NOT m.noindex AND m.url BETWEEN ?1 AND ?1 || char(0x10ffff)
	ORDER BY c.id <> k.content, m.rank DESC, m.id`

// keepUnder drops the pages whose URLs start with none of the prefixes.
//
// Two versions of a manual share most pages, and each of those has its canonical in only one.
// So a canonical outside stays if it has a copy inside. The result has those copies by their canonicals.
func (l *lookup) keepUnder(prefixes []string) (standIns map[int64]int64) {
	countsFor := map[int64]int64{} // the candidate that gets a page's terms
	for _, prefix := range prefixes {
		for _, page := range l.db.IDs(`SELECT id FROM _page WHERE url BETWEEN ?1 AND ?1 || char(0x10ffff)`, prefix) {
			countsFor[page] = page
		}
	}
	standIns = map[int64]int64{}
	for _, prefix := range prefixes {
		for scan := range l.db.Rows(standInsSQL, prefix) {
			var canonical, member int64
			scan(&canonical, &member)
			if countsFor[canonical] == 0 {
				standIns[canonical] = member
				countsFor[canonical], countsFor[member] = canonical, canonical // the member may have a variant
			}
		}
	}
	for _, t := range slices.Concat(l.terms, l.pairs) {
		kept := postings{}
		for page, o := range t.pages {
			candidate := countsFor[page]
			if candidate != 0 {
				kept[candidate] = kept[candidate].merge(o)
			}
		}
		t.pages = kept
	}
	return standIns
}
