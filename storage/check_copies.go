package storage

import (
	"math"
	"strconv"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/dupserver"
)

// copyInvariants are those of near copies and their variants.
func copyInvariants() []invariant {
	// Until all pages are analysed again, sketches may be of other rules, and an older release's copies have no variants.
	analysisIsCurrent := `NOT EXISTS (SELECT 1 FROM _reanalysis)
		AND (SELECT CAST(value AS INTEGER) FROM _meta WHERE name = '` + string(metaAnalysis) + `') = ` + strconv.Itoa(visit.AnalysisVersion)
	return []invariant{
		{"a class's code is not its canonical's", wrongCode, `SELECT url, code FROM _class JOIN _page ON _page.id = canonical`},
		{"a member's similarity is not that to its canonical", wrongSimilarity, `
			SELECT (SELECT url FROM _page WHERE content = c.id), c.similarity, c.sketch, center.sketch
			FROM _class k JOIN _content center ON center.id = k.content JOIN _content c ON c.class = k.id AND c.id <> k.content
			WHERE ` + analysisIsCurrent},
		{"a variant is not that of a copy", anyRow, `
			SELECT ifnull((SELECT url FROM _page WHERE id = v.page), 'page ' || v.page) FROM _variant v WHERE NOT EXISTS (
				SELECT 1 FROM ` + dupserver.VariantBases + ` b WHERE (b.page, b.canonical, b.source, b.title) = (v.page, v.canonical, v.source, v.title))`},
		{"copies with the same text have a variant each", anyRow, `
			SELECT (SELECT url FROM _page WHERE id = v.page) FROM _variant v GROUP BY source, canonical HAVING count(*) > 1`},
		{"the change log does not replay to the variants", anyRow, `
			SELECT url FROM _page p WHERE (id IN (SELECT page FROM _variant))
				<> ifnull((SELECT kind <> {change.removed} FROM _change_log WHERE page = p.id AND variant ORDER BY id DESC LIMIT 1), 0)`},
		{"the lines that a copy adds to its canonical are not those of its variant", wrongVariant, `
			SELECT (SELECT url FROM _page WHERE id = b.page),
				ifnull((SELECT text FROM _text WHERE id = b.source), ''),
				ifnull((SELECT t.text FROM _page p JOIN _text t ON t.id = p.text WHERE p.id = b.canonical), ''),
				ifnull((SELECT text FROM _variant WHERE source = b.source AND canonical = b.canonical), '')
			FROM (SELECT min(page) AS page, source, canonical FROM ` + dupserver.VariantBases + ` GROUP BY source, canonical) b
			WHERE ` + analysisIsCurrent},
	}
}

func wrongCode(row Row) (string, error) {
	var (
		url  string
		code int64
	)
	if err := row.Scan(&url, &code); err != nil || code == dupserver.Code(url) {
		return "", err
	}
	return url, nil
}

func wrongSimilarity(row Row) (string, error) {
	var (
		url            string
		stored         float64
		member, center []byte
	)
	err := row.Scan(&url, &stored, &member, &center)
	if err != nil || math.Abs(dedup.Resemblance(member, center)-stored) < 1e-9 {
		return "", err
	}
	return url, nil
}

func wrongVariant(row Row) (string, error) {
	var url, text, original, variant string
	err := row.Scan(&url, &text, &original, &variant)
	if err != nil || dedup.NewOriginal(original).Variant(text) == variant {
		return "", err
	}
	return url, nil
}
