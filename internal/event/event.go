// Package event names what a crawl tells its webhooks of.
package event

import "path"

// A Type is a kind of event.
type Type string

// The entries of the change log.
const (
	DocumentAdded   Type = "document.added"
	DocumentChanged Type = "document.changed"
	DocumentRemoved Type = "document.removed"
)

// The rows of the view events. A watched page is a seed or a pinned one.
const (
	PageChanged   Type = "page.changed" // a watched page that is no document
	PageFailing   Type = "page.failing"
	PageRecovered Type = "page.recovered"
	SiteHeld      Type = "site.held"
	SiteRecovered Type = "site.recovered"
	SelectorLost  Type = "selector.lost"
)

// Types returns all of them.
func Types() []Type {
	return []Type{
		DocumentAdded, DocumentChanged, DocumentRemoved,
		PageChanged, PageFailing, PageRecovered, SiteHeld, SiteRecovered, SelectorLost,
	}
}

// Matches reports whether a pattern, such as site.*, covers the type. A malformed one covers none.
func (t Type) Matches(pattern string) bool {
	matches, _ := path.Match(pattern, string(t))
	return matches
}
