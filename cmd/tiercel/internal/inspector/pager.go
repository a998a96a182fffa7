package inspector

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// pager is the part of a long list that a screen shows. A query parameter
// holds its offset, and is also the id of the list in the screen.
type pager struct {
	report.Window
	Total int
	Param string

	location *url.URL
}

func newPager(r *http.Request, param string, size int) pager {
	p := pager{Window: report.Window{Limit: size}, Param: param, location: r.URL}
	p.Offset = wholeNumber(r.URL.Query().Get(param))
	typed := wholeNumber(r.URL.Query().Get(p.NumberParam()))
	if typed > 0 {
		p.Offset = (typed - 1) * size
	}
	return p
}

// wholeNumber returns 0 for what is none, so that a list then shows its start.
func wholeNumber(text string) int {
	const bits = 24 // a number times the size of a page still fits in 32
	n, _ := strconv.ParseUint(text, 10, bits)
	return int(n)
}

// NumberParam is the query parameter in which the pager's form gives a page's number.
func (p pager) NumberParam() string { return p.Param + "-page" }

// First and Last are the positions shown, counted from 1.
func (p pager) First() int { return min(p.Offset+1, p.Total) }
func (p pager) Last() int  { return min(p.Offset+p.Limit, p.Total) }

// Number is that of the page shown, and Pages that of the last.
func (p pager) Number() int { return p.Offset/p.Limit + 1 }
func (p pager) Pages() int  { return max(p.Total-1, 0)/p.Limit + 1 }

// IsNeeded reports whether there is more than the screen shows.
func (p pager) IsNeeded() bool { return p.Offset > 0 || p.Last() < p.Total }

// step is a button of a pager. Its link leads to its own id, so
// the keyboard's focus stays on it, and Enter takes the next step.
type step struct {
	Label, ID string
	Link      string // "" if there is nowhere to go
}

// Back returns the steps towards the start.
func (p pager) Back() []step {
	canGo := p.Offset > 0
	return []step{p.step("First", "first", 0, canGo), p.step("Previous", "previous", max(p.Offset-p.Limit, 0), canGo)}
}

// Onward returns the steps towards the end.
func (p pager) Onward() []step {
	canGo := p.Last() < p.Total
	return []step{p.step("Next", "next", p.Last(), canGo), p.step("Last", "last", p.lastOffset(), canGo)}
}

func (p pager) step(label, name string, offset int, canGo bool) step {
	s := step{Label: label, ID: p.Param + "-" + name}
	if canGo {
		s.Link = p.link(offset, s.ID)
	}
	return s
}

func (p pager) lastOffset() int { return (p.Pages() - 1) * p.Limit }

func (p pager) isBeyondEnd() bool { return p.Offset > 0 && p.Offset >= p.Total }

// linkToEnd is the link to the last part.
func (p pager) linkToEnd() string { return p.link(p.lastOffset(), p.Param) }

// Selection is the screen's query without this list's position.
func (p pager) Selection() url.Values {
	query := p.location.Query()
	for _, name := range []string{tokenParam, p.Param, p.NumberParam()} {
		query.Del(name)
	}
	return query
}

// Action is where the pager's form goes.
func (p pager) Action() string { return p.location.Path + "#" + p.NumberParam() }

// CSV is the link that downloads a whole list, as the screen's query selects it.
func (p pager) CSV(list string) string {
	return (&url.URL{Path: "/csv/" + list, RawQuery: p.Selection().Encode()}).String()
}

func (p pager) link(offset int, fragment string) string {
	query := p.Selection()
	query.Set(p.Param, strconv.Itoa(offset))
	return (&url.URL{Path: p.location.Path, RawQuery: query.Encode(), Fragment: fragment}).String()
}

// window sets a pager's total from a whole list, and returns the part to show.
func window[T any](p *pager, all []T) []T {
	p.Total = len(all)
	return all[min(p.Offset, p.Total):p.Last()]
}
