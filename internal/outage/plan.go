package outage

import (
	"slices"
	"time"
)

// answersBeforeSample is how many answers of a busy site are awaited before a sample is
// drawn. They cost nothing, and one sample then serves all the suspects among them.
const answersBeforeSample = 200

// Site is what a plan needs to know of a site's documents.
type Site interface {
	// Busy reports whether more of the site's pages are about to be fetched anyway.
	Busy() bool
	// NextDue returns up to n documents, those that are due first.
	NextDue(n int) []int64
	// Random returns the number of documents, and up to n of them in random order.
	Random(n int) (documents int, some []int64)
	// Timing says when a page will be fetched.
	Timing(page int64) Timing
}

// Timing is when a page will be fetched.
type Timing uint8

// The timings.
const (
	Never Timing = iota // it has left the scope
	Later
	Due
	Asked // as soon as possible, since a plan has asked for it
)

// Event is a turn in the course of an outage.
type Event uint8

// The events.
const (
	NoEvent Event = iota
	Began
	Ended  // the held pages are to be fetched again
	Lasted // all documents are to be fetched again, and believed
)

// Plan is what is to be done for a site next.
type Plan struct {
	Ask     []int64 // pages to fetch at once, as evidence
	Believe []int64 // suspects whose kept visit is to be judged again; one that was lost is repeated
	Confirm []int64 // suspects to fetch again
	Suspend []int64 // suspects that are held from now on
	Event   Event
}

// Plan decides what the answers so far allow, and asks for the ones that are missing.
func (m *Monitor) Plan(site Site, length time.Duration, now time.Time) (plan Plan) {
	if m.Hold.Accepted {
		return plan
	}
	m.decideByControls(&plan)
	for {
		if m.sample == nil && m.sampleIsDue(site) {
			m.drawSample(site)
		}
		if m.sample == nil {
			break
		}
		m.sample.awaited = slices.DeleteFunc(m.sample.awaited, func(page int64) bool { return site.Timing(page) == Never })
		typical, final := m.sample.verdict()
		if !final {
			m.ask(site, m.sample.next(), &plan)
			return plan
		}
		m.conclude(typical, length, now, &plan)
	}
	if !m.needsSample() {
		m.askForControls(site, &plan)
	}
	return plan
}

func (m *Monitor) decideByControls(plan *Plan) {
	m.suspects = slices.DeleteFunc(m.suspects, func(s *suspect) bool {
		switch {
		case s.early, s.needsSample():
			return false
		case s.sound >= s.controls:
			m.believe(s, plan)
			return true
		case s.bad > s.controls && m.Hold.Active():
			plan.Suspend = append(plan.Suspend, s.Page)
			return true
		}
		return false
	})
}

func (m *Monitor) believe(s *suspect, plan *Plan) {
	m.believable[s.Page] = append(m.believable[s.Page], s.Answer)
	// A page that was held may have given the last answer of the outage.
	if s.needsSample() || s.repeated {
		plan.Confirm = append(plan.Confirm, s.Page)
	} else {
		plan.Believe = append(plan.Believe, s.Page)
	}
}

func (m *Monitor) sampleIsDue(site Site) bool {
	if m.recheck {
		return true
	}
	if !m.needsSample() {
		m.answersSinceNeeded = 0
		return false
	}
	// A page is a suspect twice if the last crawl ended before it had drawn a sample.
	return m.answersSinceNeeded >= answersBeforeSample || slices.ContainsFunc(m.suspects, func(s *suspect) bool { return s.repeated }) || !site.Busy()
}

func (m *Monitor) drawSample(site Site) {
	documents, pages := site.Random(maxSample + len(m.suspects))
	pages = slices.DeleteFunc(pages, m.isSuspect)
	m.sample = &sample{documents: documents, suspects: slices.Clone(m.suspects), drawn: pages[:min(len(pages), maxSample)]}
}

func (m *Monitor) isSuspect(page int64) bool {
	return slices.ContainsFunc(m.suspects, func(s *suspect) bool { return s.Page == page })
}

// ask has pages fetched, unless they are on their way.
func (m *Monitor) ask(site Site, pages []int64, plan *Plan) {
	for _, page := range pages {
		if timing := site.Timing(page); timing != Asked {
			m.asked[page] = timing == Later
			plan.Ask = append(plan.Ask, page)
		}
	}
}

// conclude acts on a sample, which found an outage unless typical is nil.
func (m *Monitor) conclude(typical *suspect, length time.Duration, now time.Time, plan *Plan) {
	tested := m.sample.suspects
	m.sample, m.answersSinceNeeded, m.recheck = nil, 0, false
	switch {
	case typical == nil:
		// The sample says nothing of answers that came during it. An outage may have begun just then.
		m.suspects = slices.DeleteFunc(m.suspects, func(s *suspect) bool {
			decided := slices.Contains(tested, s)
			if decided && !s.early {
				m.believe(s, plan)
			}
			return decided || s.early
		})
		if m.Hold.Active() {
			m.Hold, plan.Event = Hold{}, Ended
		}
		return
	case !m.Hold.Active():
		m.Hold, plan.Event = Hold{Since: now, Problem: typical.siteProblem()}, Began
	case !now.Before(m.Hold.End(length)):
		m.Hold.Accepted, plan.Event = true, Lasted
	}
	for _, s := range m.suspects {
		plan.Suspend = append(plan.Suspend, s.Page)
	}
	m.suspects = nil
	clear(m.believable)
}

// askForControls brings forward the documents that would be fetched next anyway.
// A routine rewrite gets only a control that is due, or it would double the cost of its page.
func (m *Monitor) askForControls(site Site, plan *Plan) {
	if len(m.suspects) == 0 {
		return
	}
	pages := slices.DeleteFunc(site.NextDue(manyControls+len(m.suspects)), m.isSuspect)
	due := slices.DeleteFunc(slices.Clone(pages), func(page int64) bool { return site.Timing(page) == Later })
	if len(due) > 0 {
		pages = due // the others are asked for only once these have not sufficed
	}
	missing := 0
	m.suspects = slices.DeleteFunc(m.suspects, func(s *suspect) bool {
		switch {
		case s.early:
			return false
		case len(pages) == 0, s.routine && len(due) == 0 && s.bad == 0 && !m.Hold.Active():
			m.routine = append(latest(m.routine, remembered-1), s)
			m.believe(s, plan)
			return true
		}
		missing = max(missing, s.controls-s.sound)
		return false
	})
	if missing == 0 {
		m.suspects = nil // only early answers are left, and no suspect needs them
	}
	m.ask(site, pages[:min(len(pages), missing)], plan)
}

func (s *suspect) siteProblem() string {
	switch s.Symptom {
	case Replaced:
		return "the answer is one and the same text"
	case Moved:
		return "the answer is a redirect to one place, such as " + s.target
	case Disallowed:
		return s.Problem
	default:
		return "the visit fails: " + s.Problem
	}
}
