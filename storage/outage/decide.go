package outage

import (
	"slices"
	"time"
)

const (
	// answersBeforeSample is how many answers of a busy site are awaited before a sample is
	// drawn. They cost nothing, and one sample then serves all the losses among them.
	answersBeforeSample = 200
	// sameMoment is how much earlier than a new text a control may have been asked for at the end of a pass.
	sameMoment = time.Second
)

// Decide settles what the answers so far allow, and has the pages fetched whose answers
// are missing. The due times of all screened pages must be up to date.
func (g *Guard) Decide() Decision {
	g.followRedirects()
	for _, s := range g.stirred {
		s.stirred = false
		g.tidy(s)
		g.decide(s)
	}
	g.decide(g.crawl)
	decision := g.decision
	g.stirred, g.decision = nil, Decision{}
	return decision
}

func (g *Guard) decide(q *inquiry) {
	for g.db.Err() == nil {
		q.doubts = slices.DeleteFunc(q.doubts, func(d *answer) bool { return d.in != q || g.settle(d) })
		if q.sample == nil && g.sampleIsDue(q) {
			q.sample = g.drawSample(q)
		}
		if q.sample == nil {
			g.askForControls(q)
			return
		}
		if g.askForWitnesses(q) {
			return
		}
		isOutage, final := q.sample.verdict()
		if final {
			g.conclude(q, isOutage)
		} else {
			q.sample.grow()
		}
	}
}

// settle decides on a doubt that needs no more evidence, and reports whether it did.
func (g *Guard) settle(d *answer) bool {
	site := g.site(d.origin)
	switch {
	case d.needsSample() && g.isHeld(d.origin) && !site.recovering:
		g.suspend(d)
	case d.needsSample(), d.fate == redirected:
		return false
	case d.fate == Changed && d.support > 0:
		return false
	default:
		g.clear(d)
	}
	return true
}

func (g *Guard) sampleIsDue(q *inquiry) bool {
	first := slices.IndexFunc(q.doubts, (*answer).needsSample)
	if q.recovering || first < 0 {
		return q.recovering
	}
	// A page is doubted twice if the last crawl ended before it had drawn a sample.
	oldest := q.doubts[first]
	return oldest.had.tries > 0 || q.answers-oldest.number >= answersBeforeSample || !g.hasDueBy(q, g.opened)
}

// conclude acts on the verdict of a sample.
func (g *Guard) conclude(q *inquiry, isOutage bool) {
	sample := q.sample
	q.sample, q.recovering = nil, false
	if isOutage {
		g.holdAll(q, sample)
		return
	}
	// The sample says nothing of answers that came during it. An outage may have begun just then.
	passedOn := false
	mayBePart := q != g.crawl && sample.documents < smallSite && g.crawlHasMoreThan(sample.documents)
	for _, d := range sample.doubts {
		switch {
		case d.in != q:
		case d.fate == Lost && mayBePart:
			g.crawl.add(d)
			passedOn = true
		default:
			g.endHold(g.site(d.origin))
			g.clear(d)
		}
	}
	if !passedOn {
		g.endHold(q)
	}
}

// doesWithoutControl reports whether a new text is not worth a request for a page that is not due.
// A routine rewrite would cost twice as much, and a pass over a small site would fetch again what it has only just fetched.
func (g *Guard) doesWithoutControl(q *inquiry, d *answer) bool {
	if d.routine {
		return true
	}
	isSmallSite := q != g.crawl && g.countDocuments(q.origin) < smallSite
	endsAPass := d.page.VisitedAt < g.opened
	return isSmallSite && endsAPass && g.sawContentSince(q, max(d.start.Add(-sameMoment).UnixMilli(), g.opened))
}

// askForControls brings forward the documents that would be fetched next anyway.
func (g *Guard) askForControls(q *inquiry) {
	waiting := slices.DeleteFunc(slices.Clone(q.doubts), func(d *answer) bool { return d.fate != Changed || d.nearLoss })
	if len(waiting) == 0 || g.hasDueBy(q, g.opened) {
		return
	}
	newest := waiting[len(waiting)-1]
	controls := slices.DeleteFunc(g.nextDue(q, manyControls+len(q.doubts)+len(q.heard)), func(page int64) bool {
		hasAnswered := slices.ContainsFunc(q.heard, func(a *answer) bool { return a.page.ID == page && !a.start.Before(newest.end) })
		return hasAnswered || g.doubts[page] != nil || !g.canAsk(q, page)
	})
	missing := 0
	for _, d := range waiting {
		if len(controls) == 0 || (!g.isDue(controls[0]) && g.doesWithoutControl(q, d)) {
			g.clear(d)
		} else {
			missing = max(missing, (d.support+soundControl-1)/soundControl)
		}
	}
	for i, page := range controls[:min(len(controls), missing)] {
		if i > 0 && g.isDue(controls[0]) && !g.isDue(page) {
			break // those that are due may bring more that are
		}
		g.askEarly(page)
	}
	q.doubts = slices.DeleteFunc(q.doubts, func(d *answer) bool { return d.in != q })
}

// clear has a doubted answer believed, at once or when its page repeats it.
func (g *Guard) clear(d *answer) {
	g.cleared[d.page.ID] = d
	if d.needsConfirming() || !g.release(d.page.ID, &g.decision.Believed) {
		g.ask(d.page.ID)
	} else {
		for _, look := range d.looks {
			if g.release(look.page.ID, &g.decision.Believed) {
				g.cleared[look.page.ID] = look
			}
		}
	}
	g.close(d)
}

// close ends a doubt, and drops what is still kept for it.
func (g *Guard) close(d *answer) {
	d.in = nil
	delete(g.doubts, d.page.ID)
	g.release(d.page.ID, &g.decision.Dropped)
	for _, look := range d.looks {
		g.release(look.page.ID, &g.decision.Dropped)
	}
}
