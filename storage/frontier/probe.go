package frontier

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// Probe queues a request for a made-up path on a URL's site, once for each
// site. Package urlstate says what is concluded from the answer.
func (s *Sites) Probe(url string) {
	s.admission.discover(urlstate.SiteProbe(url),
		discovery{kind: urlstate.KindProbe, found: urlstate.FoundByCrawler, urgency: urlstate.Immediate})
}

// SoftErrors returns the stored pages that look like the answer to a probe. The
// latest comes first, so that their class is not handed from one to the next as they go.
func (s *Sites) SoftErrors(probe *urlstate.Page) []int64 {
	site := s.hosts.Site(probe.URL)
	if site.ErrorShape == 0 {
		return nil
	}
	alike := s.db.IDs(`SELECT id FROM _page WHERE `+onOrigin+` AND shape = ?2 AND kind = {kind.page}`,
		weburl.Origin(probe.URL), site.ErrorShape)
	if slices.ContainsFunc(alike, func(id int64) bool { return s.pages.Load(id).IsEntryPoint() }) {
		site.ErrorShape = 0
		s.hosts.SetSite(probe.URL, site)
		return nil
	}
	slices.Reverse(alike)
	return alike
}
