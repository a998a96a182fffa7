package crawler

import "github.com/tiercel-crawler/tiercel/internal/outage"

// logOutages tells of the holds that have begun or ended since its last call.
func (c *crawl) logOutages() {
	for _, n := range c.writer.OutageNotices() {
		switch n.Event {
		case outage.Began:
			c.log.Warn("holding a site's documents through an outage: for most pages, "+n.Problem, "site", n.Origin)
		case outage.Ended:
			c.log.Info("a site's outage is over", "site", n.Origin)
		case outage.Lasted:
			c.log.Warn("a site's change has outlasted outage.hold, and is believed", "site", n.Origin)
		case outage.NoEvent:
		}
	}
}
