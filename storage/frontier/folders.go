package frontier

import (
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// outsideFolders reports whether scope.hosts keeps to the seeds' folders, and a URL is in none.
func (hs *Hosts) outsideFolders(url string) bool {
	return hs.reach == config.SeedFolders && !hs.seedFolders().Contains(url)
}

func (hs *Hosts) seedFolders() scope.Folders {
	if hs.folders != nil {
		return hs.folders
	}
	hs.folders = scope.Folders{}
	for scan := range hs.db.Rows(`
		SELECT iif(found = {found.seed_redirect}, (SELECT url FROM _page WHERE id = p.via), NULL), url FROM _page p
		WHERE found BETWEEN {found.seeds} AND kind <> {kind.abandoned}`) {
		var redirectedFrom, url string
		scan(&redirectedFrom, &url)
		hs.folders.Add(redirectedFrom, url)
	}
	return hs.folders
}

// widenFolders takes in the folder of a URL that is about to be a seed, or that a seed redirects to.
func (a *Admission) widenFolders(redirectedFrom, url string) {
	if a.hosts.reach != config.SeedFolders {
		return
	}
	changed := a.hosts.seedFolders().Add(redirectedFrom, url)
	if changed != "" {
		a.reviewFolder(weburl.Site(url), changed)
	}
}

// reviewFolder asks for a review of the URLs in a folder of a site.
func (a *Admission) reviewFolder(site, folder string) {
	for prefix := range strings.FieldsSeq("http:// https:// http://www. https://www.") {
		// The folder's name may be followed by a slash or a question mark, and in ASCII both come before the @.
		a.reviewWhere(`url >= ?1 AND url < ?1 || '@'`, prefix+site+strings.TrimSuffix(folder, "/"))
	}
}
