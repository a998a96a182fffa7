package frontier

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

// paramRules learns which query parameters change nothing.
//
// A parameter is ignored under a path once enough pairs of URLs that differ in
// it have had the same text, and no pair that differs only in it has had
// different texts. Of the URLs that are equal but for ignored parameters, the
// first is fetched as their representative, and a sample of the rest to test the rule.
type paramRules struct {
	db    *sqlite.Conn
	pages *pagetable.Table
	cache map[string]*pathParams
}

const (
	agreementsNeeded = 10
	// valuesTried is how many values of an ignored parameter are each tried
	// once, which finds the one language among ten that is really translated.
	valuesTried    = 32
	sampleOneIn    = 20
	maxCachedPaths = 10_000
)

type param struct {
	verdict    urlstate.ParamVerdict
	agreements int
	tried      []byte // a hash of four bytes for each value that has been fetched
	since      int64
}

// pathParams is what is known of the parameters under one path.
type pathParams struct {
	path   string
	byName map[string]*param
}

// under returns the rules for a URL's path, or nil if it has no query.
func (r *paramRules) under(url string) *pathParams {
	path, query, _ := strings.Cut(url, "?")
	if query == "" {
		return nil
	}
	if known, ok := r.cache[path]; ok {
		return known
	}
	known := &pathParams{path: path, byName: map[string]*param{}}
	for scan := range r.db.Rows(`SELECT name, verdict, agreements, tried, since FROM _param WHERE path = ?`, path) {
		var (
			name string
			q    param
		)
		scan(&name, &q.verdict, &q.agreements, &q.tried, &q.since)
		known.byName[name] = &q
	}
	r.cache[path] = known
	return known
}

// trimCache is for the end of a transaction, when no pathParams is in use.
func (r *paramRules) trimCache() {
	if len(r.cache) > maxCachedPaths {
		clear(r.cache)
	}
}

func (r *paramRules) edit(pp *pathParams, name string, change func(*param)) {
	q := pp.byName[name]
	if q == nil {
		q = &param{}
		pp.byName[name] = q
	}
	before := q.verdict
	change(q)
	if q.verdict != before {
		q.since = r.db.Now()
	}
	r.db.Exec(`REPLACE INTO _param VALUES (?, ?, ?, ?, ?, ?)`, pp.path, name, q.verdict, q.agreements, q.tried, q.since)
}

func (pp *pathParams) verdict(name string) urlstate.ParamVerdict {
	q := pp.byName[name]
	if q != nil {
		return q.verdict
	}
	return urlstate.ParamUndecided
}

// ignored returns the names of the ignored parameters, sorted.
func (pp *pathParams) ignored() []string {
	var names []string
	for name, q := range pp.byName {
		if q.verdict == urlstate.ParamIgnored {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// representative returns the first page whose URL equals p's but for the named
// parameters, or 0 if that is p. Only a page that is or may yet be ok will do.
func (r *paramRules) representative(p *urlstate.Page, names []string) int64 {
	const usable = `state IN ({state.queued}, {state.ok})`
	bare := weburl.WithoutParams(p.URL, func(name string) bool { return slices.Contains(names, name) })
	key := int64(urlstate.Key(bare + " " + strings.Join(names, "&")))
	id := r.db.Int(`SELECT id FROM _page WHERE id = (SELECT page FROM _representative WHERE key = ?) AND `+usable, key)
	if id == 0 {
		id = r.db.Int(`SELECT id FROM _page WHERE url = ? AND kind = {kind.page} AND `+usable, bare)
	}
	if id == 0 || id == p.ID {
		r.db.Exec(`REPLACE INTO _representative VALUES (?, ?)`, key, p.ID)
		return 0
	}
	return id
}

// standIn returns the page that makes a fetch of a queued page needless, and
// why, or 0 if it is to be fetched.
func (r *paramRules) standIn(pp *pathParams, p *urlstate.Page) (representative int64, reason string) {
	ignored := pp.ignored()
	if len(ignored) == 0 {
		return 0, ""
	}
	representative = r.representative(p, ignored)
	values := paramValues(p.URL)
	present := slices.DeleteFunc(ignored, func(name string) bool { return !values.has(name) })
	isNeedless, isExempt := representative != 0 && len(present) > 0, p.Found.Seed() || p.VisitedAt != 0
	if !isNeedless || isExempt || r.isSample(pp, p.URL, present, values) {
		return 0, ""
	}
	return representative, fmt.Sprintf("the parameter %s changes nothing under %s (dedup.learn_params)",
		strings.Join(present, ", "), weburl.Path(p.URL))
}

// isSample reports whether a URL is fetched all the same, to test the rules that would skip it.
func (r *paramRules) isSample(pp *pathParams, url string, names []string, values values) bool {
	const hashSize = 4
	for _, name := range names {
		hash := binary.BigEndian.AppendUint32(nil, uint32(urlstate.Key(values[name])))
		tried := pp.byName[name].tried
		if len(tried) < hashSize*valuesTried && !bytes.Contains(tried, hash) {
			r.edit(pp, name, func(q *param) { q.tried = append(q.tried, hash...) })
			return true
		}
	}
	// The port is left out, so that a site is sampled alike wherever it is served.
	return urlstate.Key(weburl.RequestURI(url))%sampleOneIn == 0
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
