package outage

import (
	"slices"
	"time"
)

const (
	// comparedSuspects is how many of the latest suspects a new answer is compared with.
	comparedSuspects = 32
	// remembered is how many decided answers it is compared with.
	remembered = 8
)

// Action is what to do with a visit.
type Action uint8

// The actions.
const (
	Store   Action = iota
	Accept         // store it, and take a failure as lasting
	Wait           // leave the page as it is until a [Plan] names it
	Keep           // as Wait, and keep the visit, which may be stored without another request
	Suspend        // leave the page as it is, and try it again during the hold
	Discard        // the page was fetched early, only as evidence, and keeps its due time
)

// Monitor follows one site from its first suspicious answer until all is decided.
type Monitor struct {
	Hold Hold

	suspects           []*suspect
	groups             []*group           // the texts and targets that several pages gave lately
	routine            []*suspect         // the latest rewrites that were believed without a control
	asked              map[int64]bool     // pages fetched as evidence, and whether that is before their time
	believable         map[int64][]Answer // what to believe of a page if it answers so again
	sample             *sample
	answersSinceNeeded int  // answers since a sample became necessary
	recheck            bool // a held page has recovered
}

// suspect is an answer that is not believed yet.
type suspect struct {
	Answer
	group      *group
	early      bool // the page was fetched before its time, only as evidence
	sound, bad int  // among the answers that came after it
}

// group is a text or a redirect target that several pages have given.
type group struct{ example Answer }

func (s *suspect) lacksContent() bool { return s.Symptom > Sound && !s.Symptom.hasContent() }

// needsSample reports whether the answer is of a kind that an outage gives for every page.
func (s *suspect) needsSample() bool { return s.lacksContent() || s.group != nil }

// NewMonitor returns the monitor of a site, which may be on hold already.
func NewMonitor(hold Hold) *Monitor {
	return &Monitor{Hold: hold, asked: map[int64]bool{}, believable: map[int64][]Answer{}}
}

// Idle reports whether nothing is held or undecided.
func (m *Monitor) Idle() bool {
	return m.Hold == Hold{} && len(m.suspects) == 0 && len(m.believable) == 0 && len(m.routine) == 0 && m.sample == nil
}

// Judge takes an answer of the site, and says what to do with its visit. FirstCrawl
// marks a page of the site's first crawl, and length is outage.hold.
func (m *Monitor) Judge(a Answer, firstCrawl bool, length time.Duration) Action {
	if m.Hold.Accepted {
		return Accept
	}
	s := &suspect{Answer: a, early: m.asked[a.Page] && !a.repeated}
	delete(m.asked, a.Page)
	m.suspects = slices.DeleteFunc(m.suspects, func(earlier *suspect) bool { return earlier.Page == a.Page })
	m.answersSinceNeeded++

	confirmed := slices.ContainsFunc(m.believable[a.Page], a.resembles)
	if !confirmed {
		m.findGroup(s)
		m.countAsControl(s)
	}
	if m.sample != nil {
		m.sample.record(s)
	}
	if confirmed || !a.Suspicious() || firstCrawl && !m.suspectsNewPage(s) {
		delete(m.believable, a.Page)
		m.recheck = m.recheck || m.Hold.Active() && a.repeated && (a.Symptom == Sound || confirmed)
		return Store
	}
	if s.needsSample() && m.Hold.Active() && a.end.Before(m.Hold.End(length)) {
		return Suspend
	}
	m.suspects = append(m.suspects, s)
	switch {
	case s.early:
		return Discard
	case s.needsSample():
		return Wait
	}
	return Keep
}

// suspectsNewPage reports whether the first answer for a URL fits trouble that the
// site is in. Otherwise it is believed, since a first crawl has nothing else.
func (m *Monitor) suspectsNewPage(s *suspect) bool {
	return m.Hold.Active() || s.group != nil || s.lacksContent() && m.needsSample()
}

func (m *Monitor) needsSample() bool {
	return slices.ContainsFunc(m.suspects, func(s *suspect) bool { return !s.early && (s.needsSample() || s.bad > s.controls) })
}

// findGroup looks for other pages with the same text or target. Pages that were
// copies before say nothing by being alike.
func (m *Monitor) findGroup(s *suspect) {
	if !s.Symptom.hasContent() {
		return
	}
	if i := slices.IndexFunc(m.groups, func(g *group) bool { return g.example.resembles(s.Answer) }); i >= 0 {
		s.group = m.groups[i]
		return
	}
	for _, other := range slices.Concat(m.routine, latest(m.suspects, comparedSuspects)) {
		if other.Page == s.Page || !other.resembles(s.Answer) || s.class != 0 && s.class == other.class {
			continue
		}
		if s.group == nil {
			s.group = &group{s.Answer}
			m.groups = append(latest(m.groups, remembered-1), s.group)
		}
		other.group = s.group
	}
}

func latest[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }

// countAsControl counts an answer for or against the suspects that were answered before it was asked for.
func (m *Monitor) countAsControl(control *suspect) {
	if control.Symptom == Irrelevant || control.first && control.lacksContent() {
		return
	}
	for _, s := range m.suspects {
		switch {
		case control.start.Before(s.end), s.needsSample(), s.sound >= s.controls:
		case control.needsSample():
			s.bad++
		case !control.resembles(s.Answer):
			s.sound++
		}
	}
}
