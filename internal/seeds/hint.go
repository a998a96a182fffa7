package seeds

import (
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// PathHint looks among seeds for one that lies in a folder of its site. Whoever
// gives https://example.com/docs/ may expect the crawl to stay under /docs/.
type PathHint struct {
	seed, folder string
	wholeSite    bool // the front page of that seed's site is a seed too
	frontPages   map[string]bool
}

// Add takes the next seed.
func (h *PathHint) Add(seed Seed) {
	const maxFrontPages = 1000 // so that a long list takes no memory
	name, folder, site := weburl.Path(seed.URL), scope.FolderOf(seed.URL), weburl.Site(seed.URL)
	switch {
	case name == "/" && h.seed != "":
		h.wholeSite = h.wholeSite || site == weburl.Site(h.seed)
	case name == "/" && len(h.frontPages) < maxFrontPages:
		if h.frontPages == nil {
			h.frontPages = map[string]bool{}
		}
		h.frontPages[site] = true
	case h.seed == "" && folder != "/" && !h.frontPages[site]:
		h.seed, h.folder = seed.URL, folder
	}
}

// Folder returns the first such seed and its folder, or "" if there is none.
func (h *PathHint) Folder() (seed, folder string) {
	if h.wholeSite {
		return "", ""
	}
	return h.seed, h.folder
}
