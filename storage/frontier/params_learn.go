package frontier

import (
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// sameMoment is how close two refetches must be for a difference between them
// to be blamed on their URLs rather than on an edit in between.
const sameMoment = time.Hour

// learn takes the evidence of a visit, and reports whether the ignored parameters have changed.
func (r *paramRules) learn(pp *pathParams, p, before *urlstate.Page, newURLs []string, hasWholeText bool) (changed bool) {
	if p.Failures > 0 || p.FetchedAt != p.VisitedAt {
		return false
	}
	ignored := pp.ignored()
	own := paramValues(p.URL)
	for name := range own {
		if pp.verdict(name) == urlstate.ParamUndecided {
			r.compare(pp, p, before, slices.Sorted(slices.Values(append([]string{name}, ignored...))))
		}
	}
	if len(ignored) > 0 {
		r.compare(pp, p, before, ignored)
	}
	if hasWholeText && p.Text != 0 && before.CheckedAt == 0 {
		r.countAgreement(pp, p, own, newURLs)
	}
	return !slices.Equal(ignored, pp.ignored())
}

// compare blames the parameters in which a page differs from its
// representative if their content differs too.
func (r *paramRules) compare(pp *pathParams, p, before *urlstate.Page, names []string) {
	id := r.representative(p, names)
	if id == 0 {
		return
	}
	other := r.pages.Load(id)
	sameText := p.State == urlstate.OK && other.Text == p.Text
	if other.State != urlstate.OK || sameText {
		return
	}
	if before.CheckedAt != 0 { // on a refetch, the difference may be an edit that only one of the two has seen
		unchanged := p.State == urlstate.OK && p.Text == before.Text
		editedSince := !unchanged && p.VisitedAt-other.CheckedAt > sameMoment.Milliseconds()
		if other.CheckedAt <= before.CheckedAt || editedSince {
			return
		}
	}
	blamed := paramValues(p.URL).differences(paramValues(other.URL))
	i := slices.IndexFunc(blamed, func(name string) bool { return pp.verdict(name) != urlstate.ParamIgnored })
	if i >= 0 {
		blamed = blamed[i : i+1] // the one under test explains it
	}
	for _, name := range blamed {
		r.edit(pp, name, func(q *param) {
			switch q.verdict {
			case urlstate.ParamIgnored:
				q.verdict = urlstate.ParamWithdrawn
			case urlstate.ParamUndecided:
				q.verdict = urlstate.ParamMatters
			default:
			}
		})
	}
}

// countAgreement credits the parameters in which a page differs from another
// under its path with the same text. A page that led to something new, other
// than more URLs with such a parameter, was worth its fetch and shows nothing.
func (r *paramRules) countAgreement(pp *pathParams, p *urlstate.Page, own values, newURLs []string) {
	const recentCopies = 32
	var twin string
	if !r.db.Get(`
		SELECT url FROM (SELECT url FROM _page WHERE text = ?1 AND id <> ?2 ORDER BY id DESC LIMIT ?4)
		WHERE url = ?3 OR url > ?3 || '?' AND url < ?3 || '@'`, sqlite.Args{p.Text, p.ID, pp.path, recentCopies}, &twin) {
		return
	}
	names := own.differences(paramValues(twin))
	for _, url := range newURLs {
		if !slices.ContainsFunc(names, paramValues(url).has) {
			return
		}
	}
	for _, name := range names {
		if pp.verdict(name) > urlstate.ParamIgnored {
			continue
		}
		r.edit(pp, name, func(q *param) {
			if q.agreements++; q.agreements >= agreementsNeeded {
				q.verdict = urlstate.ParamIgnored
			}
		})
	}
}
