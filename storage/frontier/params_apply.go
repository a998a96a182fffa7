package frontier

import "github.com/tiercel-crawler/tiercel/internal/urlstate"

// paramsOf returns nil for a URL to which no rule could apply.
func (a *Admission) paramsOf(p *urlstate.Page) *pathParams {
	if p.Kind != urlstate.KindPage || !a.settings.Dedup.LearnParams {
		return nil
	}
	return a.params.under(p.URL)
}

// applyParamRules skips a queued page that another stands for, and reports whether it did.
func (a *Admission) applyParamRules(p *urlstate.Page) bool {
	pp := a.paramsOf(p)
	if pp == nil {
		return false
	}
	representative, reason := a.params.standIn(pp, p)
	if representative == 0 {
		return false
	}
	a.dequeue(p)
	p.State, p.Hold, p.RedirectTo, p.Reason = urlstate.Skipped, urlstate.HoldParam, representative, reason
	return true
}

// learnParams takes what a visit shows about the parameters in its URL.
func (a *Admission) learnParams(p, before *urlstate.Page, newURLs []string) {
	if p.State != urlstate.OK && p.State != urlstate.Queued {
		// The pages that it stood for need another representative.
		a.reviewWhere(`redirect_to = ? AND hold = {hold.param}`, p.ID)
	}
	pp := a.paramsOf(p)
	if pp == nil {
		return
	}
	// A page's own selectors may pick only a price, which different products can share.
	hasWholeText := !a.settings.Content.OwnSelectors(p.URL).Includes()
	if a.params.learn(pp, p, before, newURLs, hasWholeText) {
		a.reapplyParamRules(pp)
	}
}

// reapplyParamRules goes through the URLs under a path whose rules have changed.
func (a *Admission) reapplyParamRules(pp *pathParams) {
	const underPath = `SELECT id FROM _page WHERE url > ?1 || '?' AND url < ?1 || '@' AND kind = {kind.page} AND `
	ignored := pp.ignored()
	if len(ignored) > 0 {
		// Pages that are stored already become the representatives.
		for _, id := range a.db.IDs(underPath+`state = {state.ok} ORDER BY arrival`, pp.path) {
			a.params.representative(a.pages.Load(id), ignored)
		}
	}
	for _, id := range a.db.IDs(underPath+`(state = {state.queued} OR hold = {hold.param}) ORDER BY id`, pp.path) {
		a.pages.Edit(id, func(p *urlstate.Page) {
			if p.State == urlstate.Queued {
				a.applyParamRules(p)
			} else {
				a.rejudge(p, urlstate.Normal)
			}
		})
	}
}
