package crawler

import (
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// loginHostsNear returns the hosts of fetch.sites whose logins a visit to a URL could use.
func loginHostsNear(url string, sites []config.Site) (hosts []string) {
	for _, site := range sites {
		if weburl.DomainOfHost(site.Name()) == weburl.Domain(url) {
			hosts = append(hosts, site.Name())
		}
	}
	return hosts
}

// equip gives a task its cookies, and says where its logins may go in the clear.
func (d *dispatcher) equip(task *visit.Task) (err error) {
	task.Cookies = d.cookies.For(*task)
	task.PlainLoginHosts, err = d.conn.WithPlainSeeds(loginHostsNear(task.URL, d.settings.Fetch.Sites))
	return err
}

// warnOfWithheldLogin speaks once for each host. A site may serve its login form in place of a 401.
func (d *dispatcher) warnOfWithheldLogin(v *visit.Visit) {
	// Most sites send a plain request straight on to https, where the login goes.
	staysPlain := v.Outcome != visit.Redirected || strings.HasPrefix(v.Location, "http:")
	if v.Withheld == visit.NotWithheld || !staysPlain || d.withheldFrom[weburl.Host(v.URL)] {
		return
	}
	d.withheldFrom[weburl.Host(v.URL)] = true
	d.log.Warn(v.Withheld.String(), "site", weburl.Origin(v.URL))
}
