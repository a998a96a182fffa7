package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

// Copy is a member of a class other than its canonical.
type Copy struct {
	Page
	// Handled says that the site marks it as a copy: it is noindex, or names its canonical.
	Handled bool `json:"handled"`
	// Yields, unless empty, says why it cannot take over whatever its rank, in words that can follow "it".
	Yields string `json:"yields,omitzero"`

	standing standing
}

func (c *Copy) fields() []any {
	return slices.Concat(c.Page.fields(), []any{&c.Handled}, c.standing.fields())
}

// standing is what an election weighs of a page before its rank.
type standing struct {
	noindex, namesMember, namesItself, isFile bool
	failures                                  int
}

// standingColumns selects a standing from _pages p.
const standingColumns = ` p.noindex, p.names_member, p.names_itself, p.is_file, p.failures `

func (s *standing) fields() []any {
	return []any{&s.noindex, &s.namesMember, &s.namesItself, &s.isFile, &s.failures}
}

// yieldsTo asks the election's own rule, so that the two cannot disagree.
func (s standing) yieldsTo(canonical standing) string {
	member := func(s standing) dedup.Member {
		m := dedup.Member{NoIndex: s.noindex, NamesItself: s.namesItself, File: s.isFile, Lost: s.failures >= urlstate.LastingFailures}
		if s.namesMember {
			m.Declared = 1 // which member makes no difference here
		}
		return m
	}
	reason := member(s).YieldsTo(member(canonical))
	if reason == "" && s.failures > 0 {
		return "failed at its last visit"
	}
	return reason
}

// contest sums up how all the copies in a class stand against its canonical.
type contest struct {
	// rivals counts the copies that could take over by rank, and strongest is the highest of their ranks.
	rivals    int
	strongest Rank
	// reasons are why the others cannot.
	reasons []string
}

func (r *reader) contest(c *Class) (result contest) {
	var (
		s      standing
		copies int
		rank   Rank
	)
	r.each(`
		SELECT`+standingColumns+`, count(*), ifnull(max(p.rank), 0)
		FROM _members m CROSS JOIN _pages p ON p.id = m.page WHERE m.class = ? AND p.id <> ? GROUP BY 1, 2, 3, 4, 5`,
		args{c.id, c.Canonical.ID}, append(s.fields(), &copies, &rank), func() {
			if reason := s.yieldsTo(c.standing); reason == "" {
				result.rivals, result.strongest = result.rivals+copies, max(result.strongest, rank)
			} else if !slices.Contains(result.reasons, reason) {
				result.reasons = append(result.reasons, reason)
			}
		})
	return result
}

// explainClass sets Why and RankDecides, which take a pass over all members.
func (r *reader) explainClass(c *Class) {
	contest := r.contest(c)
	because := "it " + strings.Join(contest.reasons, "; or it ")
	switch {
	case c.Size == 1:
		c.Why = "No other page has this content."
	case contest.rivals == 0 && c.Size == 2:
		c.Why = "Rank does not decide here: the copy steps aside because " + because + "."
	case contest.rivals == 0:
		c.Why = "Rank does not decide here: each copy steps aside because " + because + "."
	case c.Threshold == 0 || contest.strongest == 0:
		c.Why = "No copy can take over until the rank job has ranked it and the canonical."
	default:
		c.Why = fmt.Sprintf("A copy takes over with a PageRank above %s; the strongest that could has %s.", c.Threshold, contest.strongest)
	}
	if contest.rivals > 0 && len(contest.reasons) > 0 {
		c.Why += " Whatever its rank, a copy steps aside if " + because + "."
	}
	c.RankDecides = contest.rivals > 0
}
