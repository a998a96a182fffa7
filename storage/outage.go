package storage

import (
	"github.com/tiercel-crawler/tiercel/internal/outage"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// AcceptOutages ends every hold as if it had run out: the sites' pages are
// fetched again, and their answers are believed.
func (w *Writer) AcceptOutages() error { return w.update(w.outages.AcceptAll) }

// believes reports whether a visit's transition may be stored. If the answer
// may be part of an outage, it leaves the page's content as it is.
func (w *Writer) believes(v *visit.Visit, before *urlstate.Page, t *urlstate.Transition, tally *Tally) bool {
	action, answer := w.outages.Judge(before, t, v, w.frontier.Hosts.Site(v.URL).AnsweredAt)
	p := *before
	switch action {
	case outage.Store:
		return true
	case outage.Accept:
		if answer.Symptom == outage.Refused {
			t.GiveUp(v)
		}
		return true
	case outage.Discard:
		p.Recheck = urlstate.RecheckNone
	case outage.Keep, outage.Wait, outage.Suspend:
		p.Postpone(v, answer.Problem)
	}
	w.pages.Save(&p, before)
	if action != outage.Keep { // a kept visit is counted when its fate is known
		w.countUnstored(v, tally)
	}
	return false
}

// decideOutages stores the visits that later answers have borne out, and asks for the answers that are missing.
func (w *Writer) decideOutages(tally *Tally) {
	for {
		w.endStep()
		believed, dropped := w.outages.Plan()
		w.logOutages()
		for _, v := range dropped {
			w.countUnstored(v, tally)
		}
		if len(believed) == 0 {
			return
		}
		w.storeVisits(believed, tally)
	}
}

// countUnstored logs the request of a visit that is not stored.
func (w *Writer) countUnstored(v *visit.Visit, tally *Tally) {
	if id, _ := w.pages.Find(v.URL); v.Outcome.Requested() {
		w.content.LogFetch(id, v, false)
		w.pages.Edit(id, func(p *urlstate.Page) {
			p.FetchedAt, p.FetchCount = v.Started.UnixMilli(), p.FetchCount+1
			tally.add(p, false, false)
		})
	}
}

// logOutages tells of the holds that have begun or ended since its last call.
func (w *Writer) logOutages() {
	for _, n := range w.outages.TakeNotices() {
		switch n.Event {
		case outage.Began:
			w.log.Warn("holding a site's documents through an outage: for most pages, "+n.Problem, "site", n.Origin)
		case outage.Ended:
			w.log.Info("a site's outage is over", "site", n.Origin)
		case outage.Lasted:
			w.log.Warn("a site's change has outlasted outage.hold, and is believed", "site", n.Origin)
		case outage.NoEvent:
		}
	}
}
