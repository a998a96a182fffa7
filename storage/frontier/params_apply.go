package frontier

import "github.com/tiercel-crawler/tiercel/internal/urlstate"

// paramsOf returns nil for a URL to which no rule could apply.
func (f *Frontier) paramsOf(p *urlstate.Page) *pathParams {
	if p.Kind != urlstate.KindPage || !f.settings.Dedup.LearnParams {
		return nil
	}
	return f.params.under(p.URL)
}

// applyParamRules skips a queued page that another stands for, and reports whether it did.
func (f *Frontier) applyParamRules(p *urlstate.Page) bool {
	pp := f.paramsOf(p)
	if pp == nil {
		return false
	}
	representative, reason := f.params.standIn(pp, p)
	if representative == 0 {
		return false
	}
	f.dequeue(p)
	p.State, p.Hold, p.RedirectTo, p.Reason = urlstate.Skipped, urlstate.HoldParam, representative, reason
	return true
}

// learnParams takes what a visit shows about the parameters in its URL.
func (f *Frontier) learnParams(p, before *urlstate.Page, newURLs []string) {
	if p.State != urlstate.OK && p.State != urlstate.Queued {
		// The pages that it stood for need another representative.
		f.reviewWhere(`redirect_to = ? AND hold = {hold.param}`, p.ID)
	}
	pp := f.paramsOf(p)
	if pp == nil {
		return
	}
	// A page's own selectors may pick only a price, which different products can share.
	hasWholeText := !f.settings.Content.OwnSelectors(p.URL).Includes()
	if f.params.learn(pp, p, before, newURLs, hasWholeText) {
		f.reapplyParamRules(pp)
	}
}

// reapplyParamRules goes through the URLs under a path whose rules have changed.
func (f *Frontier) reapplyParamRules(pp *pathParams) {
	const underPath = `SELECT id FROM _page WHERE url > ?1 || '?' AND url < ?1 || '@' AND kind = {kind.page} AND `
	if ignored := pp.ignored(); len(ignored) > 0 {
		// Pages that are stored already become the representatives.
		for _, id := range f.db.IDs(underPath+`state = {state.ok} ORDER BY arrival`, pp.path) {
			f.params.representative(f.Pages.Load(id), ignored)
		}
	}
	for _, id := range f.db.IDs(underPath+`(state = {state.queued} OR hold = {hold.param}) ORDER BY id`, pp.path) {
		f.Pages.Edit(id, func(p *urlstate.Page) {
			if p.State == urlstate.Queued {
				f.applyParamRules(p)
			} else {
				f.rejudge(p, urlstate.Normal)
			}
		})
	}
}
