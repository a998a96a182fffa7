package urlstate

import "testing"

func TestIsBelow(t *testing.T) {
	for _, c := range []struct{ path, other, folder string }{
		{"/jobs/", "/", "/"},
		{"/jobs/news/?page=2", "/index.html", "/jobs/"},
		{"/index.php/about", "/index.php", "/index.php/"},
		{"/list.php/a.html", "/list.php?id=1", "/list.php/"},
		{"/index.html", "/", ""},
		{"/?page=2", "/", ""},
		{"/docs/Default.aspx", "/docs", ""},
		{"/docs-old/", "/docs", ""},
	} {
		const site = "http://a.test"
		if got := IsBelow(site+c.path, site+c.other); got != (c.folder != "") {
			t.Errorf("%s is below %s: %t", c.path, c.other, got)
		} else if got && FolderAbove(site+c.path) != site+c.folder {
			t.Errorf("%s is in %s", c.path, FolderAbove(site+c.path))
		}
	}
}
