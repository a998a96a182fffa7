package dupserver

import (
	"cmp"
	"slices"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// A seeker is a page that looks for a class, with the sketch of its content.
type seeker struct {
	page   int64
	sketch dedup.Sketch

	domain   string
	declared int64 // the other page that its rel=canonical leads to, or 0
}

func (s *Server) seekerOf(page int64, sketch dedup.Sketch) seeker {
	k := seeker{page: page, sketch: sketch}
	s.db.Get(`
		SELECT h.domain, (SELECT nullif(ifnull(lands_on, id), p.id) FROM _page WHERE id = p.declared)
		FROM _page p JOIN _host h ON h.id = p.host WHERE p.id = ?`, sqlite.Args{page}, &k.domain, &k.declared)
	return k
}

// A match is a class whose canonical is like a seeker.
type match struct {
	lookalike
	similarity float64 // 0 if they are not near
	isDeclared bool    // one of the two names the other as its canonical
	isNamesake bool
}

// compareMatches puts the better one first.
func compareMatches(a, b match) int {
	return cmp.Or(trueFirst(a.isDeclared, b.isDeclared), cmp.Compare(b.similarity, a.similarity), trueFirst(a.isNamesake, b.isNamesake))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// nearestClass returns the class that a page belongs in and how like its canonical it is, or zeros.
// It also returns the canonicals that share most of its text, whether or not it is their copy.
func (s *Server) nearestClass(page int64, sketch dedup.Sketch) (class int64, similarity float64, lookalikes []lookalike) {
	classes := s.near.Find(sketch)
	if len(classes) == 0 {
		return 0, 0, nil
	}
	k := s.seekerOf(page, sketch)
	declaredClass := s.classOf(k.declared)
	if declaredClass != 0 && !slices.Contains(classes, declaredClass) { // a key holds only a few classes
		classes = append(classes, declaredClass)
	}
	var near []match
	for _, class := range classes {
		m := s.matchWith(k, class, declaredClass)
		if m.overlap >= dedup.MinOverlap {
			lookalikes = append(lookalikes, m.lookalike)
		}
		if m.similarity > 0 {
			near = append(near, m)
		}
	}
	slices.SortStableFunc(near, compareMatches)
	for _, m := range near {
		// A page that is kept apart from its best match is no copy of a worse one either.
		if m.similarity < near[0].similarity {
			break
		}
		if !s.isKeptOut(k, m.class) {
			return m.class, m.similarity, lookalikes
		}
	}
	return 0, 0, lookalikes
}

func (s *Server) matchWith(k seeker, class, declaredClass int64) match {
	var (
		m         = match{lookalike: lookalike{class: class}}
		canonical int64
		sketch    dedup.Sketch
	)
	s.db.Get(`SELECT canonical, sketch, c.id, fingerprint FROM _class k JOIN _content c ON c.id = k.content WHERE k.id = ?`,
		sqlite.Args{class}, &canonical, &sketch, &m.content, &m.fingerprint)
	m.overlap, m.similarity = dedup.Overlap(k.sketch, sketch), s.nearness(k.sketch, sketch)
	if m.similarity > 0 {
		m.isDeclared = class == declaredClass || s.names(canonical, k.page)
		m.isNamesake = dedup.HaveOneName(k.sketch, sketch)
	}
	return m
}

// nearness returns the resemblance of two sketches, or 0 if that is too little for near copies.
func (s *Server) nearness(a, b dedup.Sketch) float64 {
	resemblance := dedup.Resemblance(a, b)
	if !s.rules.Near || resemblance < s.rules.NearThreshold {
		return 0
	}
	return resemblance
}

// isKeptOut reports whether a sign parts a page from a class that it is near. The signs tell
// what a site means by its own template, so they compare the page with a member of its own domain.
func (s *Server) isKeptOut(k seeker, class int64) bool {
	peer, sketch := s.peerOf(k, class)
	if peer == 0 || len(dedup.Signs(k.sketch, sketch)) == 0 {
		return false
	}
	if s.classOf(k.declared) == class || s.names(peer, k.page) {
		return false
	}
	return !dedup.IsNotice(k.sketch, sketch, func() (string, string) { return s.textOf(k.page), s.textOf(peer) })
}

// peerOf returns a member of a class in a seeker's domain, and its sketch: the canonical if it can.
// It looks only at the first members, so that the ten thousandth copy costs what the first did.
func (s *Server) peerOf(k seeker, class int64) (peer int64, sketch dedup.Sketch) {
	const maxMembers = 100
	s.db.Get(`
		SELECT p.id, (SELECT sketch FROM _content WHERE id = p.content)
		FROM (SELECT canonical AS id FROM _class WHERE id = ?1
			UNION ALL
			SELECT member.id FROM _content c CROSS JOIN _page member ON member.content = c.id WHERE c.class = ?1
			LIMIT ?2) first
		CROSS JOIN _page p ON p.id = first.id CROSS JOIN _host h ON h.id = p.host
		WHERE h.domain = ?3 LIMIT 1`, sqlite.Args{class, maxMembers, k.domain}, &peer, &sketch)
	return peer, sketch
}

// names reports whether one page's rel=canonical leads to another.
func (s *Server) names(page, other int64) bool {
	return other == s.db.Int(`SELECT ifnull(d.lands_on, d.id) FROM _page p JOIN _page d ON d.id = p.declared WHERE p.id = ?`, page)
}

// classOf returns 0 for a page that has no class, and for the id 0.
func (s *Server) classOf(page int64) int64 {
	if page == 0 {
		return 0
	}
	return s.membershipOf(page).class
}
