package storage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/dupserver"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// maxExamples is how many breaches of one invariant Check names.
const maxExamples = 5

// invariant is a rule, tested by a single statement so that it sees one moment of a running crawl.
type invariant struct {
	breach string
	test   func(Row) (example string, err error) // "" for a row that keeps the rule
	query  string
}

func structuralInvariants() []invariant {
	const pages = `SELECT url FROM page p WHERE `
	return []invariant{
		{"the file is damaged", anyRow, `SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'`},
		{"a page refers to something that is missing", anyRow, pages + `
			host NOT IN (SELECT id FROM host) OR via NOT IN (SELECT id FROM page) OR declared NOT IN (SELECT id FROM page)
			OR text NOTNULL AND text NOT IN (SELECT id FROM text) OR old_text NOTNULL AND old_text NOT IN (SELECT id FROM text)
			OR content NOTNULL AND content NOT IN (SELECT content.id FROM content JOIN class ON class.id = class)`},
		{"a page has text but no class, or the reverse", anyRow, pages + `(text IS NULL) <> (content IS NULL)`},
		{"a page that is not ok has text or a response", anyRow, pages + `
			state <> {state.ok} AND (text IS NOT NULL OR id IN (SELECT page FROM response))`},
		{"a page that is ok has no stored response", anyRow, pages + `state = {state.ok} AND NOT EXISTS (
			SELECT 1 FROM response WHERE page = p.id AND (p.kind <> {kind.page} OR body IN (SELECT id FROM body)))`},
		{"a page is neither queued, due nor held", anyRow, pages + `urgency IS NULL AND due IS NULL AND hold IN ({hold.none}, {hold.robots})`},
		{"a page is both queued and due", anyRow, pages + `urgency IS NOT NULL AND due IS NOT NULL`},
		{"a page's state disagrees with the backlog", anyRow, pages + `(state = {state.queued}) <> (urgency IS NOT NULL)`},
		{"a page waits on a host that is never looked at", anyRow, pages + `
			ifnull(urgency, due) IS NOT NULL AND host NOT IN (SELECT id FROM host WHERE crawled)`},
		{"a page was not fetched, and has no reason", anyRow, pages + `
			state NOT IN ({state.queued}, {state.ok}, {state.redirect}) AND reason IS NULL`},
		{"a redirect has no target", anyRow, pages + `
			(state = {state.redirect} OR hold = {hold.param}) <> ifnull(redirect_to IN (SELECT id FROM page), 0)`},
		{"links to a page are not credited to the end of its redirects", anyRow, pages + `lands_on IS NOT CASE
			WHEN hold = {hold.param} OR state = {state.redirect} AND (status IN (301, 308) OR status < 300)
			THEN (SELECT ifnull(lands_on, id) FROM page WHERE id = p.redirect_to) END`},
		{"a class's canonical is not its member", anyRow, `
			SELECT printf('%016x', code) FROM class k WHERE NOT EXISTS (
				SELECT 1 FROM page p JOIN content c ON c.id = p.content WHERE p.id = k.canonical AND c.id = k.content AND c.class = k.id)`},
		{"exact copies are in different classes", anyRow, `
			SELECT printf('%016x', fingerprint) FROM content GROUP BY fingerprint HAVING count(*) > 1`},
		{"a class has the wrong size", anyRow, `
			SELECT printf('%016x', code) FROM class k
			WHERE size <> (SELECT count(*) FROM content c JOIN page p ON p.content = c.id WHERE c.class = k.id)`},
		{"the documents are not the canonicals that may be indexed", anyRow, pages + `
			(NOT noindex AND id IN (SELECT canonical FROM class)) <> (id IN (SELECT page FROM document))`},
		{"a document is out of date", anyRow, `
			SELECT url FROM document d JOIN page p ON p.id = d.page WHERE d.text IS NOT p.text OR d.title <> ifnull(p.title, '')`},
		{"the change log does not replay to the documents", anyRow, pages + `(id IN (SELECT page FROM document))
			<> ifnull((SELECT kind <> {change.removed} FROM change_log WHERE page = p.id ORDER BY id DESC LIMIT 1), 0)`},
		{"a link has a missing end, or a source that is not ok", anyRow, `
			SELECT source || ' to ' || target FROM link
			WHERE source NOT IN (SELECT id FROM page WHERE state = {state.ok}) OR target NOT IN (SELECT id FROM page)`},
		{"something is stored that nothing uses", anyRow, `
			SELECT 'body ' || id FROM body b WHERE NOT EXISTS (SELECT 1 FROM response WHERE body = b.id)
				AND NOT EXISTS (SELECT 1 FROM rendering WHERE served = b.id)
			UNION ALL SELECT 'content ' || id FROM content c WHERE NOT EXISTS (SELECT 1 FROM page WHERE content = c.id)
			UNION ALL SELECT 'marks of page ' || page FROM marks WHERE (SELECT text FROM page WHERE id = marks.page) IS NULL
			UNION ALL SELECT 'index entry of class ' || id FROM class_key WHERE id NOT IN (SELECT id FROM class)
			UNION ALL SELECT 'text ' || id FROM text t
			WHERE NOT EXISTS (SELECT 1 FROM page WHERE text = t.id) AND NOT EXISTS (SELECT 1 FROM page WHERE old_text = t.id)
				AND NOT EXISTS (SELECT 1 FROM version WHERE base = t.id)`},
		{"an earlier version cannot be built", anyRow, pages + `id IN (
			SELECT page FROM _earlier_versions WHERE ifnull(length(content), -1) < text_size)`},
	}
}

// Check verifies the file and every invariant of the crawl, and describes what
// is wrong. It may run during a crawl.
func (db *DB) Check(ctx context.Context) (problems []string, err error) {
	packer, err := visit.NewPacker()
	if err != nil {
		return nil, err
	}
	for _, rule := range slices.Concat(structuralInvariants(), computedInvariants(packer)) {
		examples, err := db.breaches(ctx, rule)
		if err != nil {
			return problems, err
		}
		for _, example := range examples {
			problems = append(problems, rule.breach+": "+example)
		}
	}
	return problems, nil
}

func computedInvariants(packer *visit.Packer) []invariant {
	return []invariant{
		{"a member's similarity is not that to its canonical", wrongSimilarity, `
			SELECT (SELECT url FROM page WHERE content = c.id), c.similarity, c.sketch, center.sketch
			FROM class k JOIN content center ON center.id = k.content JOIN content c ON c.class = k.id AND c.id <> k.content
			WHERE NOT EXISTS (SELECT 1 FROM reanalysis) -- until all pages are analysed again, sketches may be of other rules
				AND (SELECT CAST(value AS INTEGER) FROM meta WHERE name = '` + string(metaAnalysis) + `') = ` + strconv.Itoa(visit.AnalysisVersion)},
		{"a class's code is not its canonical's", wrongCode, `SELECT url, code FROM class JOIN page ON page.id = canonical`},
		{"a stored body is damaged", func(row Row) (string, error) { return damagedBody(row, packer) }, `
			SELECT ifnull((SELECT url FROM response JOIN page ON page.id = page WHERE body = b.id), 'unused'), hash, packed FROM body b`},
		{"a stored text is damaged", damagedText, `
			SELECT ifnull((SELECT url FROM page WHERE text = t.id), 'an earlier version'), hash, text FROM text t`},
	}
}

// breaches returns the first few things that break a rule.
func (db *DB) breaches(ctx context.Context, rule invariant) ([]string, error) {
	var examples []string
	for row, err := range db.Query(ctx, sqlite.Expand(rule.query)) {
		if err != nil {
			return nil, err
		}
		example, err := rule.test(row)
		switch {
		case err != nil:
			return nil, fmt.Errorf("check %s: %w", db.path, err)
		case example == "":
		case len(examples) == maxExamples:
			return append(examples, "and more"), nil
		default:
			examples = append(examples, example)
		}
	}
	return examples, nil
}

func anyRow(row Row) (example string, err error) {
	err = row.Scan(&example)
	return example, err
}

func wrongSimilarity(row Row) (string, error) {
	var (
		url            string
		stored         float64
		member, center []byte
	)
	err := row.Scan(&url, &stored, &member, &center)
	if err != nil || math.Abs(dedup.Similarity(member, center)-stored) < 1e-9 {
		return "", err
	}
	return url, nil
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

func damagedBody(row Row, packer *visit.Packer) (string, error) {
	var (
		url          string
		hash, packed []byte
	)
	if err := row.Scan(&url, &hash, &packed); err != nil {
		return "", err
	}
	if _, err := packer.Unpack(packed, hash); errors.Is(err, visit.ErrDamaged) {
		return url, nil
	}
	return "", nil
}

func damagedText(row Row) (string, error) {
	var (
		url, text string
		hash      []byte
	)
	err := row.Scan(&url, &hash, &text)
	if actual := visit.HashOfText(text); err != nil || bytes.Equal(actual[:], hash) {
		return "", err
	}
	return url, nil
}
