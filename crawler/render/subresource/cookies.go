package subresource

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/cookie"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// loginMarker names the cookie that stands in the browser for a login by Cookie,
// which the browser never holds. Where the browser sends the marker, the login may go.
const loginMarker = "tiercel-login"

// Cookies returns those that the page's browser starts with.
func (p *Page) Cookies() []cookie.Cookie {
	cookies := slices.Clone(p.task.Cookies)
	for _, site := range p.loader.settings.Sites {
		if site.HeadersEnv["Cookie"] == "" {
			continue
		}
		if weburl.DomainOfHost(site.Name()) == weburl.Domain(p.task.URL) {
			cookies = append(cookies, cookie.Cookie{
				Name: loginMarker, Value: "1", Domain: site.Name(), Path: "/", HTTPOnly: true, SameSite: http.SameSiteLaxMode,
			})
		}
	}
	return cookies
}

func cutLoginMarker(header string) (rest string, found bool) {
	pairs := strings.Split(header, "; ")
	others := slices.DeleteFunc(slices.Clone(pairs), func(pair string) bool { return pair == loginMarker+"=1" })
	return strings.Join(others, "; "), len(others) < len(pairs)
}
