package inspector

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

type versionList struct {
	URL        string
	Versions   []report.Version // newest first
	Comparison diffTable
}

// Oldest is the number of the version that has none before it to be compared with.
func (l versionList) Oldest() int { return l.Versions[len(l.Versions)-1].Number }

func (c *openCrawl) versions(r *http.Request) (screen, error) {
	query := r.URL.Query()
	page, err := report.Find(r.Context(), c.db, query.Get("url"))
	if err != nil {
		return screen{}, err
	}
	var numbers []int
	for _, name := range []string{"from", "to"} {
		number, err := strconv.Atoi(cmp.Or(query.Get(name), "0"))
		if err != nil {
			return screen{}, fmt.Errorf("version %q is %w", query.Get(name), report.ErrNotFound)
		}
		numbers = append(numbers, number)
	}
	versions, err := report.Versions(r.Context(), c.db, page)
	if err != nil {
		return screen{}, err
	}
	comparison, err := report.CompareVersions(r.Context(), c.db, page, numbers[0], numbers[1])
	if err != nil {
		return screen{}, err
	}
	slices.Reverse(versions)
	return screen{
		template: "versions", Title: "Versions of " + cmp.Or(page.Title, page.URL), Section: "/pages",
		Data: versionList{page.URL, versions, sideBySide(comparison)},
	}, nil
}
