package fetch

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// disclose decides what a request may tell its server. It adds the cookies and the
// site's login to header as far as they may go, and says why a login may not.
//
// Nothing else sends either. Each step of a redirect, a link check, robots.txt and
// each request of a rendered page is a Request of its own, on a worker too.
// Requests for certificates and to webhooks are made without them.
func (s site) disclose(req Request, header http.Header) visit.Withheld {
	withheld := s.withholds(req)
	var cookies []string
	for name, values := range s.header {
		switch {
		case withheld != visit.NotWithheld && !isPreference(name):
		case name != "Cookie":
			header[name] = values
		case !req.OmitCookies:
			cookies = append(cookies, values...)
		}
	}
	// A cookie that a site gave in return for its login is as good as the login.
	if req.Cookie != "" && withheld != visit.WithheldInClear {
		cookies = append(cookies, req.Cookie)
	}
	if len(cookies) > 0 {
		header.Set("Cookie", strings.Join(cookies, "; "))
	}
	return withheld
}

func (s site) withholds(req Request) visit.Withheld {
	switch {
	case !s.hasLogin:
		return visit.NotWithheld
	case strings.HasPrefix(req.URL, "http:") && !slices.Contains(req.PlainLoginHosts, weburl.Host(req.URL)):
		return visit.WithheldInClear
	case IsFromOtherSite(req.URL, req.Initiators):
		return visit.WithheldFromOtherSite
	}
	return visit.NotWithheld
}

// IsFromOtherSite reports whether any of the pages and frames that ask for a URL is outside its registrable domain.
func IsFromOtherSite(url string, initiators []string) bool {
	return slices.ContainsFunc(initiators, func(initiator string) bool { return weburl.Domain(initiator) != weburl.Domain(url) })
}

// isPreference reports whether a header only chooses among a page's forms. Any
// other header of fetch.sites may let its sender in, and counts as part of a login.
func isPreference(header string) bool {
	return slices.Contains([]string{"Accept", "Accept-Language", "User-Agent", "From"}, header)
}
