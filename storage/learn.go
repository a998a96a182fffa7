package storage

import (
	"slices"
	"time"
)

// sameMoment is how close two refetches must be for a difference between them
// to be blamed on their URLs rather than on an edit in between.
const sameMoment = time.Hour

// learnParams takes what a visit shows about the parameters in its URL.
func (w *Writer) learnParams(p, before *page, newURLs []string) {
	if p.state != stateOK && p.state != stateQueued {
		// Those that it stood for need another witness.
		for _, id := range w.ids(`SELECT id FROM page WHERE redirect_to = ? AND hold = ?`, p.id, holdParam) {
			w.rediscovered = append(w.rediscovered, rediscovery{id: id})
		}
	}
	pp := w.paramsOf(p)
	if pp == nil || p.failures > 0 || p.fetchedAt != p.visitedAt {
		return
	}
	ignored := pp.ignored()
	own := paramValues(p.url)
	for name := range own {
		if pp.verdict(name) == paramUndecided {
			w.testAgainstWitness(pp, p, before, slices.Sorted(slices.Values(append([]string{name}, ignored...))))
		}
	}
	if len(ignored) > 0 {
		w.testAgainstWitness(pp, p, before, ignored)
	}
	if p.text != 0 && before.checkedAt == 0 {
		w.countAgreement(pp, p, own, newURLs)
	}
	if !slices.Equal(ignored, pp.ignored()) {
		w.reapplyParamRules(pp)
	}
}

// testAgainstWitness blames the parameters in which a page differs from its
// witness if their content differs too.
func (w *Writer) testAgainstWitness(pp *pathParams, p, before *page, names []string) {
	id := w.witness(p, names)
	if id == 0 {
		return
	}
	witness := w.load(id)
	if witness.state != stateOK || p.state == stateOK && witness.text == p.text {
		return
	}
	if before.checkedAt != 0 {
		unchanged := p.state == stateOK && p.text == before.text
		if witness.checkedAt <= before.checkedAt || !unchanged && p.visitedAt-witness.checkedAt > sameMoment.Milliseconds() {
			return
		}
	}
	blamed := paramValues(p.url).differences(paramValues(witness.url))
	if i := slices.IndexFunc(blamed, func(name string) bool { return pp.verdict(name) != paramIgnored }); i >= 0 {
		blamed = blamed[i : i+1] // the one under test explains it
	}
	for _, name := range blamed {
		w.editParam(pp, name, func(q *param) {
			switch q.verdict {
			case paramIgnored:
				q.verdict = paramWithdrawn
			case paramUndecided:
				q.verdict = paramMatters
			default:
			}
		})
	}
}

// countAgreement credits the parameters in which a page differs from another
// under its path with the same text. A page that led to something new, other
// than more URLs with such a parameter, was worth its fetch and shows nothing.
func (w *Writer) countAgreement(pp *pathParams, p *page, own values, newURLs []string) {
	const recentCopies = 32
	var twin string
	if !w.get(`
		SELECT url FROM (SELECT url FROM page WHERE text = ?1 AND id <> ?2 ORDER BY id DESC LIMIT ?4)
		WHERE url = ?3 OR url > ?3 || '?' AND url < ?3 || '@'`, args{p.text, p.id, pp.path, recentCopies}, &twin) {
		return
	}
	names := own.differences(paramValues(twin))
	for _, url := range newURLs {
		if !slices.ContainsFunc(names, paramValues(url).has) {
			return
		}
	}
	for _, name := range names {
		if pp.verdict(name) > paramIgnored {
			continue
		}
		w.editParam(pp, name, func(q *param) {
			if q.agreements++; q.agreements >= agreementsNeeded {
				q.verdict = paramIgnored
			}
		})
	}
}
