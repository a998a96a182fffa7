package worker

import (
	"fmt"
	"net/http"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/internal/cookie"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
)

const longestRetryAfter = 24 * time.Hour

// readStatus takes a response's status and headers, and reports whether its body matters.
func (vr *Visitor) readStatus(v *visit.Visit, r *fetch.Response) bool {
	v.Status, v.Header, v.Withheld = r.Status, r.Header, r.Withheld
	v.Cookies = cookie.Parse(v.URL, r.Header.Values("Set-Cookie"), time.Now())
	v.Header.Del("Set-Cookie")
	httpheader.FoldContentType(v.Header)
	location := r.Header.Get("Location")
	switch {
	case r.Status/100 == 2 && r.Status != http.StatusPartialContent:
		return true
	case r.Status == http.StatusNotModified:
		v.Outcome = visit.Unchanged
		return false
	case r.Status/100 == 3 && location != "":
		vr.readRedirect(v, location)
		return false
	}
	readFailure(v, r)
	return false
}

func (vr *Visitor) readRedirect(v *visit.Visit, location string) {
	target, err := vr.normalizer.Base(v.URL, "").Resolve(location)
	if err != nil {
		v.Outcome, v.Reason = visit.Unusable, fmt.Sprintf("it redirects to %.200q: %v", location, err)
		return
	}
	v.Outcome, v.Location = visit.Redirected, target+vr.routeAfter(v.URL, location)
	exact, _ := vr.exact.Base(v.URL, "").Resolve(location) // it differs only in dropping no parameter
	if exact != target {
		v.ExactLocation = exact
	}
}

func readFailure(v *visit.Visit, r *fetch.Response) {
	v.Reason = r.Reason()
	switch r.Status {
	case http.StatusNotFound, http.StatusGone:
		v.Outcome = visit.Gone
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		pause, _ := r.RetryAfter(time.Now())
		v.Outcome, v.RetryAfter = visit.HostFailed, min(pause, longestRetryAfter)
	case http.StatusBadGateway, http.StatusGatewayTimeout:
		v.Outcome = visit.HostFailed
	case http.StatusProxyAuthRequired:
		v.Outcome, v.Reason = visit.HostFailed, v.Reason+": a proxy on the way wants a login (fetch.proxy)"
	case http.StatusMultipleChoices:
		v.Outcome, v.Reason = visit.Unusable, v.Reason+": the server has several pages for this address and names none in a Location header; link to one of them"
	default:
		v.Outcome = visit.Failed
		if r.Status/100 == 3 {
			v.Outcome, v.Reason = visit.Unusable, v.Reason+": a redirect without a Location header, so it leads nowhere"
		}
	}
}
