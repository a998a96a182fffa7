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

	location *url.URL
	param    string
}

func newPager(r *http.Request, param string, size int) pager {
	// What is no offset shows the start.
	offset, _ := strconv.ParseUint(r.URL.Query().Get(param), 10, 30)
	return pager{Window: report.Window{Offset: int(offset), Limit: size}, location: r.URL, param: param}
}

// First and Last are the positions shown, counted from 1.
func (p pager) First() int { return min(p.Offset+1, p.Total) }
func (p pager) Last() int  { return min(p.Offset+p.Limit, p.Total) }

// Previous is the link to the part before, or "".
func (p pager) Previous() string {
	if p.Offset == 0 {
		return ""
	}
	return p.link(max(min(p.Offset, p.Total)-p.Limit, 0))
}

// Next is the link to the part after, or "".
func (p pager) Next() string {
	if p.Last() == p.Total {
		return ""
	}
	return p.link(p.Last())
}

func (p pager) isBeyondEnd() bool { return p.Offset > 0 && p.Offset >= p.Total }

// linkToEnd is the link to the last part.
func (p pager) linkToEnd() string { return p.link(max(p.Total-1, 0) / p.Limit * p.Limit) }

// CSV is the link that downloads a whole list, as the screen's query selects it.
func (p pager) CSV(list string) string {
	query := p.location.Query()
	query.Del("token")
	query.Del(p.param)
	return (&url.URL{Path: "/csv/" + list, RawQuery: query.Encode()}).String()
}

func (p pager) link(offset int) string {
	query := p.location.Query()
	query.Del("token")
	query.Set(p.param, strconv.Itoa(offset))
	return (&url.URL{Path: p.location.Path, RawQuery: query.Encode(), Fragment: p.param}).String()
}

// window sets a pager's total from a whole list, and returns the part to show.
func window[T any](p *pager, all []T) []T {
	p.Total = len(all)
	return all[min(p.Offset, p.Total):p.Last()]
}
