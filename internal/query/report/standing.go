package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/dupserver"
)

// A contest is how the members of a class stand. It asks the election's own rules, so that the two cannot disagree.
type contest struct {
	margins   dedup.Margins
	canonical dedup.Member
	copies    []dedup.Member
	yields    map[int64]string
}

func (r *reader) contest(c *Class, settings *config.Config) contest {
	result := contest{margins: settings.Dedup.Margins()}
	if c.Size == 1 {
		return result
	}
	candidates := list(r, (*dupserver.Candidate).Fields, dupserver.CandidatesSQL+`c.class = ?`, c.id)
	for _, member := range dupserver.NewRegistrar(settings.Dedup.Prefer).Members(candidates, r.text) {
		if member.ID == c.Canonical.ID {
			result.canonical = member
		} else {
			result.copies = append(result.copies, member)
		}
	}
	result.yields = dedup.Yields(result.canonical, result.copies)
	return result
}

// member returns a copy, or the zero value if a running crawl has just moved it.
func (c contest) member(id int64) dedup.Member {
	for _, m := range c.copies {
		if m.ID == id {
			return m
		}
	}
	return dedup.Member{}
}

// bar returns the PageRank above which a copy takes over, or 0 if the canonical has no rank.
func (c contest) bar(m dedup.Member) Rank { return Rank(c.margins.BarFor(m, c.canonical)) }

// rivals returns the copies that could take over by rank, and why the others cannot.
func (c contest) rivals() (rivals []dedup.Member, reasons []string) {
	for _, m := range c.copies {
		reason := c.yields[m.ID]
		if reason == "" {
			rivals = append(rivals, m)
		} else if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return rivals, reasons
}

// why says what keeps the canonical in its place, and whether a rank could change that.
func (c contest) why() (why string, rankDecides bool) {
	rivals, reasons := c.rivals()
	because := "it " + strings.Join(reasons, "; or it ")
	switch {
	case len(c.copies) == 0:
		return "No other page has this content.", false
	case c.yields[c.canonical.ID] != "":
		return c.whyItWillGo(), false
	case len(c.copies) == 1 && len(rivals) == 0:
		return "Rank does not decide here: the copy steps aside because " + because + ".", false
	case len(rivals) == 0:
		return "Rank does not decide here: each copy steps aside because " + because + ".", false
	}
	strongest, _ := dedup.Heir(rivals)
	switch {
	case c.canonical.Rank == 0 || strongest.Rank == 0:
		why = "No copy can take over until the rank job has ranked it and the canonical."
	case dedup.WeighsDomains(strongest, c.canonical):
		why = c.compareAcrossDomains("the strongest copy", strongest)
	default:
		why = fmt.Sprintf("A copy takes over with a PageRank above %s; the strongest that could has %s.", c.bar(strongest), Rank(strongest.Rank))
	}
	if c.wasFetchedBefore(rivals...) {
		why = "The canonical was fetched first. " + why
	}
	if len(reasons) > 0 {
		why += " Whatever its rank, a copy steps aside if " + because + "."
	}
	return why, true
}

// whyNot says what keeps a copy from being the canonical.
func (c contest) whyNot(id int64) string {
	m := c.member(id)
	rank, bar := Rank(m.Rank), c.bar(m)
	var why string
	switch {
	case c.yields[id] != "":
		return "It steps aside because it " + c.yields[id] + "."
	case c.yields[c.canonical.ID] != "":
		return c.whyItWillGo()
	case rank == 0 || bar == 0:
		why = "It cannot take over until the rank job has ranked both."
	case rank > bar:
		return fmt.Sprintf("Its PageRank of %s is above the bar of %s, so it may take over at the next rank job.", rank, bar)
	case dedup.WeighsDomains(m, c.canonical):
		why = c.compareAcrossDomains("this page", m)
	default:
		why = fmt.Sprintf("The canonical has a PageRank of %s, so a copy needs more than %s to take over; with %s, this one is %s short.",
			Rank(c.canonical.Rank), bar, rank, max(bar.shown()-rank.shown(), 0.01))
	}
	if c.wasFetchedBefore(m) {
		return "The canonical was fetched first. " + why
	}
	return why
}

func (c contest) whyItWillGo() string {
	return "The next rank job will replace the canonical, because it " + c.yields[c.canonical.ID] + "."
}

func (c contest) wasFetchedBefore(rivals ...dedup.Member) bool {
	return !slices.ContainsFunc(rivals, func(m dedup.Member) bool { return m.Arrival < c.canonical.Arrival })
}

func (c contest) compareAcrossDomains(name string, rival dedup.Member) string {
	return fmt.Sprintf("Between domains, each PageRank is multiplied by its domain's rank: the canonical has %s, and %s has %s. To take over, it needs a PageRank above %s.",
		c.canonical.Product(), name, rival.Product(), c.bar(rival))
}
