package storage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/visit"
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
	const pages = `SELECT url FROM _page p WHERE `
	return []invariant{
		{"the file is damaged", anyRow, `SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'`},
		{"a page refers to something that is missing", anyRow, pages + `
			host NOT IN (SELECT id FROM _host) OR via NOT IN (SELECT id FROM _page) OR declared NOT IN (SELECT id FROM _page)
			OR text NOTNULL AND text NOT IN (SELECT id FROM _text) OR old_text NOTNULL AND old_text NOT IN (SELECT id FROM _text)
			OR content NOTNULL AND content NOT IN (SELECT _content.id FROM _content JOIN _class ON _class.id = class)`},
		{"a page has text but no class, or the reverse", anyRow, pages + `(text IS NULL) <> (content IS NULL)`},
		{"a page that is not ok has text or a response", anyRow, pages + `
			state <> {state.ok} AND (text IS NOT NULL OR id IN (SELECT page FROM _response))`},
		{"a page that is ok has no stored response", anyRow, pages + `state = {state.ok} AND NOT EXISTS (
			SELECT 1 FROM _response WHERE page = p.id AND (p.kind <> {kind.page} OR body IN (SELECT id FROM _body)))`},
		{"a page is neither queued, due nor held", anyRow, pages + `urgency IS NULL AND due IS NULL AND hold IN ({hold.none}, {hold.robots})`},
		{"a page is both queued and due", anyRow, pages + `urgency IS NOT NULL AND due IS NOT NULL`},
		{"a page's state disagrees with the backlog", anyRow, pages + `(state = {state.queued}) <> (urgency IS NOT NULL)`},
		{"a page waits on a host that is never looked at", anyRow, pages + `
			ifnull(urgency, due) IS NOT NULL AND host NOT IN (SELECT id FROM _host WHERE crawled)`},
		{"a page was not fetched, and has no reason", anyRow, pages + `
			state NOT IN ({state.queued}, {state.ok}, {state.redirect}) AND reason IS NULL`},
		{"a redirect has no target", anyRow, pages + `
			(state = {state.redirect} OR hold = {hold.param}) <> ifnull(redirect_to IN (SELECT id FROM _page), 0)`},
		{"links to a page are not credited to the end of its redirects", anyRow, pages + `lands_on IS NOT CASE
			WHEN hold = {hold.param} OR state = {state.redirect} AND (status IN (301, 308) OR status < 300)
			THEN (SELECT ifnull(lands_on, id) FROM _page WHERE id = p.redirect_to) END`},
		{"a class's canonical is not its member", anyRow, `
			SELECT printf('%016x', code) FROM _class k WHERE NOT EXISTS (
				SELECT 1 FROM _page p JOIN _content c ON c.id = p.content WHERE p.id = k.canonical AND c.id = k.content AND c.class = k.id)`},
		{"exact copies are in different classes", anyRow, `
			SELECT printf('%016x', fingerprint) FROM _content GROUP BY fingerprint HAVING count(*) > 1`},
		{"a class has the wrong size", anyRow, `
			SELECT printf('%016x', code) FROM _class k
			WHERE size <> (SELECT count(*) FROM _content c JOIN _page p ON p.content = c.id WHERE c.class = k.id)`},
		{"the documents are not the canonicals that may be indexed", anyRow, pages + `
			(NOT noindex AND id IN (SELECT canonical FROM _class)) <> (id IN (SELECT page FROM _document))`},
		{"a document is out of date", anyRow, `
			SELECT url FROM _current_versions d JOIN _page p ON p.id = d.page WHERE d.text IS NOT p.text OR d.title <> ifnull(p.title, '')`},
		{"the change log does not replay to the documents", anyRow, pages + `(id IN (SELECT page FROM _document))
			<> ifnull((SELECT kind <> {change.removed} FROM _change_log WHERE page = p.id AND NOT variant ORDER BY id DESC LIMIT 1), 0)`},
		{"a link has a missing end, or a source that is not ok", anyRow, `
			SELECT source || ' to ' || target FROM _link
			WHERE source NOT IN (SELECT id FROM _page WHERE state = {state.ok}) OR target NOT IN (SELECT id FROM _page)`},
		{"the anchors or fragments of a link are missing", anyRow, `
			SELECT source || ' to ' || target FROM _link
			WHERE anchors NOT NULL AND anchors NOT IN (SELECT id FROM _link_list)
				OR fragments NOT NULL AND fragments NOT IN (SELECT id FROM _link_list)`},
		{"something is stored that nothing uses", anyRow, `
			SELECT 'body ' || id FROM _body b WHERE NOT EXISTS (SELECT 1 FROM _response WHERE body = b.id)
				AND NOT EXISTS (SELECT 1 FROM _rendering WHERE served = b.id)
			UNION ALL SELECT 'content ' || id FROM _content c WHERE NOT EXISTS (SELECT 1 FROM _page WHERE content = c.id)
			UNION ALL SELECT 'marks of page ' || page FROM _marks WHERE (SELECT text FROM _page WHERE id = _marks.page) IS NULL
			UNION ALL SELECT 'index entry of class ' || id FROM _class_key WHERE id NOT IN (SELECT id FROM _class)
			UNION ALL SELECT 'text ' || id FROM _text t
			WHERE NOT EXISTS (SELECT 1 FROM _page WHERE text = t.id) AND NOT EXISTS (SELECT 1 FROM _page WHERE old_text = t.id)
				AND NOT EXISTS (SELECT 1 FROM _version WHERE base = t.id)`},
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
	for _, rule := range slices.Concat(structuralInvariants(), copyInvariants(), computedInvariants(packer)) {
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
		{"a stored body is damaged", func(row Row) (string, error) { return damagedBody(row, packer) }, `
			SELECT ifnull((SELECT url FROM _response JOIN _page ON _page.id = page WHERE body = b.id), 'unused'), hash, packed FROM _body b`},
		{"a stored text is damaged", damagedText, `
			SELECT ifnull((SELECT url FROM _page WHERE text = t.id), 'an earlier version'), hash, text FROM _text t`},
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
	actual := visit.HashOfText(text)
	if err != nil || bytes.Equal(actual[:], hash) {
		return "", err
	}
	return url, nil
}
