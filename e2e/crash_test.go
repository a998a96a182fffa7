//go:build unix

package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestKillLosesAndStrandsNothing(t *testing.T) {
	const pages = 300
	f, site := newFolder(t), newTree(t, pages)
	requestsWhenStored := map[string]int{}
	for _, goal := range []int{1, 10, 60, 150, 225, pages} {
		// Under --watch it is still there to be killed, however late that comes.
		crawl := f.tiercel("crawl", site.URL("/0"), noDelay, "--watch")
		var seen []string
		crawl.await("more pages", func() bool {
			seen = f.stored()
			return len(seen) >= goal
		})
		crawl.kill()

		f.tiercel("check").exits(0)
		stored := f.stored()
		for _, url := range seen {
			if _, kept := slices.BinarySearch(stored, url); !kept {
				t.Errorf("%s was lost by the kill at %d pages", url, goal)
			}
		}
		for _, url := range stored {
			if _, known := requestsWhenStored[url]; !known {
				requestsWhenStored[url] = requests(site, url)
			}
		}
	}
	f.finishes(pages)
	for url, before := range requestsWhenStored {
		if requests(site, url) != before {
			t.Errorf("%s was fetched again after it had been stored", url)
		}
	}
}

func requests(site *testweb.Site, url string) int {
	return len(site.Hits(strings.TrimPrefix(url, site.URL(""))))
}

func TestKillWhileTheDatabaseIsMade(t *testing.T) {
	const pages = 10
	for _, wait := range []time.Duration{0, time.Millisecond, 3 * time.Millisecond, 10 * time.Millisecond} {
		t.Run(wait.String(), func(t *testing.T) {
			f, site := newFolder(t), newTree(t, pages)
			crawl := f.tiercel("crawl", site.URL("/0"), noDelay, "--watch")
			for !f.has(database) && !crawl.ended() {
				time.Sleep(50 * time.Microsecond)
			}
			time.Sleep(wait)
			crawl.kill()
			f.finishes(pages, site.URL("/0"))
		})
	}
}

func TestFullDiskStopsAndResumes(t *testing.T) {
	const pages = 400
	f, site := newFolder(t), newTree(t, pages)
	f.tiercel("crawl", site.URL("/0"), noDelay, "--max-pages", "10").exits(0)

	// Shells count the limit in blocks of 512 or 1,024 bytes. The crawl outgrows either.
	limited := exec.Command("sh", "-c", `ulimit -f 1000 && exec "$@"`, "sh", f.binary, "crawl", noDelay)
	limited.Dir, limited.Env = f.dir, f.env
	launch(t, limited).exits(1, "cannot write "+database, "disk is full", "run the command again")

	f.tiercel("check").exits(0)
	if stored := len(f.stored()); stored < 10 || stored == pages {
		t.Errorf("%d pages are stored, want the first 10 but not all", stored)
	}
	f.finishes(pages)
}

// finishes expects one more crawl to leave a tree of pages whole, and classed as by a crawl without mishap.
func (f *folder) finishes(pages int, seeds ...string) {
	f.t.Helper()
	f.tiercel(append([]string{"crawl", noDelay}, seeds...)...).exits(0)
	f.tiercel("check").exits(0)
	f.wantStored(pages)
	texts := map[string]bool{}
	for i := range pages {
		texts[treePage(i, pages).Text] = true
	}
	if classes := len(f.column(`SELECT class FROM classes`)); classes != len(texts) {
		f.t.Errorf("%d classes for %d different texts", classes, len(texts))
	}
}
