package search

// addLabels keeps the anchors of the links on some pages.
func (x *indexer) addLabels(sources []int64) int {
	first, last := sources[0], sources[len(sources)-1]
	x.relabelled(x.db.IDs(`
		INSERT OR IGNORE INTO _search_label (target, anchors)
		SELECT target, anchors FROM _search_source CROSS JOIN _links ON source = page WHERE page BETWEEN ? AND ? AND NOT is_hint
		RETURNING target`, first, last))
	x.db.Exec(`DELETE FROM _search_source WHERE page BETWEEN ? AND ?`, first, last)
	return len(sources)
}

// dropLabels forgets the anchors that no link has any more. It takes one target, which the whole site may link to.
func (x *indexer) dropLabels(targets []int64) int {
	x.relabelled(x.db.IDs(`
		DELETE FROM _search_label AS label WHERE target = ?1 AND unverified
			AND NOT EXISTS (SELECT 1 FROM _links WHERE target = ?1 AND anchors = label.anchors)
		RETURNING target`, targets[0]))
	x.db.Exec(`UPDATE _search_label SET unverified = 0 WHERE target = ? AND unverified`, targets[0])
	return 1
}

// relabelled notes the canonicals that get the credit for links to some pages.
func (x *indexer) relabelled(targets []int64) {
	for _, target := range targets {
		x.db.Exec(`
			INSERT OR IGNORE INTO _search_stale
			SELECT k.canonical FROM _page target JOIN _page p ON p.id = ifnull(target.lands_on, target.id)
			JOIN _content c ON c.id = p.content JOIN _class k ON k.id = c.class WHERE target.id = ?`, target)
	}
}
