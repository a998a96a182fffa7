package storage

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// A parameter is ignored under a path once enough pairs of URLs that differ in
// it have had the same text, and none that differ only in it have not. Of the
// URLs that are equal but for ignored parameters, the first is fetched as their
// witness, and a sample of the rest to test the rule.

const (
	agreementsNeeded = 10
	// valuesTried is how many values of an ignored parameter are each tried
	// once, which finds the one language among ten that is really translated.
	valuesTried    = 32
	sampleOneIn    = 20
	maxCachedPaths = 10_000
)

type paramVerdict uint8

const (
	paramUndecided paramVerdict = iota
	paramIgnored
	paramMatters
	paramWithdrawn
)

type param struct {
	verdict    paramVerdict
	agreements int
	tried      []byte // four bytes for each value
	since      int64
}

// pathParams is what is known of the parameters under one path.
type pathParams struct {
	path   string
	byName map[string]*param
}

// paramsOf returns nil for a URL to which no rule could apply.
func (w *Writer) paramsOf(p *page) *pathParams {
	path, query, _ := strings.Cut(p.url, "?")
	if query == "" || p.kind != kindPage || !w.settings.Dedup.LearnParams {
		return nil
	}
	if known, ok := w.params[path]; ok {
		return known
	}
	known := &pathParams{path: path, byName: map[string]*param{}}
	for scan := range w.rows(`SELECT name, verdict, agreements, tried, since FROM param WHERE path = ?`, path) {
		var (
			name string
			q    param
		)
		scan(&name, &q.verdict, &q.agreements, &q.tried, &q.since)
		known.byName[name] = &q
	}
	w.params[path] = known
	return known
}

func (w *Writer) editParam(pp *pathParams, name string, change func(*param)) {
	q := pp.byName[name]
	if q == nil {
		q = &param{}
		pp.byName[name] = q
	}
	before := q.verdict
	if change(q); q.verdict != before {
		q.since = w.now
	}
	w.exec(`REPLACE INTO param VALUES (?, ?, ?, ?, ?, ?)`, pp.path, name, q.verdict, q.agreements, q.tried, q.since)
}

func (pp *pathParams) verdict(name string) paramVerdict {
	if q := pp.byName[name]; q != nil {
		return q.verdict
	}
	return paramUndecided
}

// ignored returns the names of the ignored parameters, sorted.
func (pp *pathParams) ignored() []string {
	var names []string
	for name, q := range pp.byName {
		if q.verdict == paramIgnored {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// witness returns the first page whose URL equals p's but for the named
// parameters, or 0 if that is p. Only a page that is or may yet be ok will do.
func (w *Writer) witness(p *page, names []string) int64 {
	bare := weburl.WithoutParams(p.url, func(name string) bool { return slices.Contains(names, name) })
	key := int64(urlKey(bare + " " + strings.Join(names, "&")))
	id := w.number(`SELECT id FROM page WHERE id = (SELECT page FROM witness WHERE key = ?) AND state <= ?`, key, stateOK)
	if id == 0 {
		id = w.number(`SELECT id FROM page WHERE url = ? AND state <= ? AND kind = ?`, bare, stateOK, kindPage)
	}
	if id == 0 || id == p.id {
		w.exec(`REPLACE INTO witness VALUES (?, ?)`, key, p.id)
		return 0
	}
	return id
}

// applyParamRules skips a queued page that another stands for, and reports whether it did.
func (w *Writer) applyParamRules(p *page) bool {
	pp := w.paramsOf(p)
	if pp == nil {
		return false
	}
	ignored := pp.ignored()
	if len(ignored) == 0 {
		return false
	}
	witness := w.witness(p, ignored)
	values := paramValues(p.url)
	present := slices.DeleteFunc(ignored, func(name string) bool { return !values.has(name) })
	if witness == 0 || len(present) == 0 || p.found.seed() || p.visitedAt != 0 || w.isSample(pp, p.url, present, values) {
		return false
	}
	w.dequeue(p)
	p.state, p.hold, p.redirectTo = stateSkipped, holdParam, witness
	p.reason = fmt.Sprintf("the parameter %s changes nothing under %s (dedup.learn_params)",
		strings.Join(present, ", "), weburl.Path(p.url))
	return true
}

func (w *Writer) isSample(pp *pathParams, url string, names []string, values values) bool {
	const hashSize = 4
	for _, name := range names {
		hash := binary.BigEndian.AppendUint32(nil, uint32(urlKey(values[name])))
		tried := pp.byName[name].tried
		if len(tried) < hashSize*valuesTried && !bytes.Contains(tried, hash) {
			w.editParam(pp, name, func(q *param) { q.tried = append(q.tried, hash...) })
			return true
		}
	}
	// The port is left out, so that a site is sampled alike wherever it is served.
	return urlKey(weburl.RequestURI(url))%sampleOneIn == 0
}

// reapplyParamRules goes through the URLs under a path whose rules have changed.
func (w *Writer) reapplyParamRules(pp *pathParams) {
	const underPath = `SELECT id FROM page WHERE url > ?1 || '?' AND url < ?1 || '@' AND kind = 0 AND `
	if ignored := pp.ignored(); len(ignored) > 0 {
		for _, id := range w.ids(underPath+`state = ?2 ORDER BY arrival`, pp.path, stateOK) {
			w.witness(w.load(id), ignored)
		}
	}
	for _, id := range w.ids(underPath+`(state = ?2 OR hold = ?3) ORDER BY id`, pp.path, stateQueued, holdParam) {
		w.edit(id, func(p *page) {
			if p.state == stateQueued {
				w.applyParamRules(p)
			} else {
				w.rejudge(p, inTurn)
			}
		})
	}
}

// values maps the name of each parameter in a URL to all its values.
type values map[string]string

func paramValues(url string) values {
	all := values{}
	for name, value := range weburl.Params(url) {
		all[name] += "=" + value
	}
	return all
}

func (v values) has(name string) bool { return v[name] != "" }

// differences returns the sorted names of the parameters in which two URLs differ.
func (v values) differences(other values) []string {
	both := maps.Clone(v)
	maps.Copy(both, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool { return v[name] == other[name] })
}
