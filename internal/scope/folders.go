package scope

import (
	"path"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// FolderOf returns the folder that a seed lies in, with its last slash. A single
// word, as in /docs, is taken for a folder itself.
func FolderOf(seed string) string {
	name := weburl.Path(seed)
	folder := name[:strings.LastIndexByte(name, '/')+1]
	isWord := folder == "/" && name != "/" && path.Ext(name) == ""
	if isWord {
		return name + "/"
	}
	return folder
}

// Folders is where a crawl may go if scope.hosts is folders. It holds the paths of the seeds, by site and folder.
type Folders map[string]map[string]bool

// Add takes in the folder of a seed, or with redirectedFrom that of a URL which
// a seed leads to. It returns the folder whose URLs may now be in or out, or "".
func (f Folders) Add(redirectedFrom, url string) (changed string) {
	site, folder := weburl.Site(url), FolderOf(url)
	if redirectedFrom == "" && f[site+weburl.Path(url)+"/"] != nil {
		return "" // it is given again, and is known to be a folder
	}
	if redirectedFrom != "" && weburl.Site(redirectedFrom) == site {
		from, fromFolder := weburl.Path(redirectedFrom), FolderOf(redirectedFrom)
		switch {
		case weburl.Path(url) == from+"/" && folder != fromFolder:
			// So /en/docs was no page in /en/, but a folder.
			delete(f[site+fromFolder], from)
			if len(f[site+fromFolder]) == 0 {
				changed = fromFolder
			}
		case strings.HasPrefix(fromFolder, folder):
			return "" // a folder that has gone often leads to the front page, which must not bring in the whole site
		}
	}
	if changed == "" && !f.holds(site, folder) {
		changed = folder
	}
	if f[site+folder] == nil {
		f[site+folder] = map[string]bool{}
	}
	f[site+folder][weburl.Path(url)] = true
	return changed
}

// Contains reports whether a URL is in or below one of the folders, or is one without its last slash.
func (f Folders) Contains(url string) bool { return f.holds(weburl.Site(url), weburl.Path(url)+"/") }

func (f Folders) holds(site, name string) bool {
	for i := range len(name) {
		if name[i] == '/' && len(f[site+name[:i+1]]) > 0 {
			return true
		}
	}
	return false
}
