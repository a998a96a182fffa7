package worker

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
)

const longestRetryAfter = 24 * time.Hour

// readStatus takes a response's status and headers, and reports whether its body matters.
func (vr *Visitor) readStatus(v *visit.Visit, r *fetch.Response) bool {
	v.Status, v.Header, v.SetCookies = r.Status, r.Header, r.Header.Values("Set-Cookie")
	v.Header.Del("Set-Cookie")
	httpheader.FoldContentType(v.Header)
	switch location := r.Header.Get("Location"); {
	case r.Status/100 == 2 && r.Status != http.StatusPartialContent:
		return true
	case r.Status == http.StatusNotModified:
		v.Outcome = visit.Unchanged
		return false
	case r.Status/100 == 3 && location != "":
		target, err := vr.normalizer.Base(v.URL, "").Resolve(location)
		if v.Outcome, v.Location = visit.Redirected, target+vr.routeAfter(v.URL, location); err != nil {
			v.Outcome, v.Reason = visit.Unusable, fmt.Sprintf("it redirects to %.200q: %v", location, err)
		} else if exact, _ := vr.exact.Base(v.URL, "").Resolve(location); exact != target {
			v.ExactLocation = exact
		}
		return false
	}

	v.Reason = strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.Status, http.StatusText(r.Status)))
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
		if v.Outcome = visit.Failed; r.Status/100 == 3 {
			v.Outcome, v.Reason = visit.Unusable, v.Reason+": a redirect without a Location header, so it leads nowhere"
		}
	}
	return false
}
