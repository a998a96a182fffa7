package inspector

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// versionScreen shows one version of a document whole, and what separates it from another.
type versionScreen struct {
	URL        string
	Versions   []report.Version // newest first
	Comparison diffTable
	Text       textPreview // of the version that is compared to
	Steps      []step      // to the versions next to that one
}

func (c *openCrawl) versions(r *http.Request) (screen, error) {
	ctx, query := r.Context(), r.URL.Query()
	page, err := report.Find(ctx, c.db, query.Get("url"))
	if err != nil {
		return screen{}, err
	}
	from, errFrom := versionNumber(query.Get("from"))
	to, errTo := versionNumber(query.Get("to"))
	if err := cmp.Or(errFrom, errTo); err != nil {
		return screen{}, err
	}
	comparison, err := report.CompareVersions(ctx, c.db, page, from, to)
	if err != nil {
		return screen{}, err
	}
	shown := comparison.To.Number
	versions, errList := report.Versions(ctx, c.db, page)
	text, errText := report.VersionText(ctx, c.db, page, shown)
	if err := cmp.Or(errList, errText); err != nil {
		return screen{}, err
	}

	stepTo := func(label, id string, number int) step {
		s := step{Label: label, ID: id}
		if slices.ContainsFunc(versions, func(v report.Version) bool { return v.Number == number }) {
			s.Link = fmt.Sprintf("%s&to=%d#%s", versionsLink(page.URL), number, id)
		}
		return s
	}
	steps := []step{stepTo("Older", "older", shown-1), stepTo("Newer", "newer", shown+1)}
	slices.Reverse(versions)
	return screen{
		template: "versions", Title: "Versions of " + cmp.Or(page.Title, page.URL), Section: "/pages",
		Data: versionScreen{page.URL, versions, sideBySide(r, comparison), preview(r, text), steps},
	}, nil
}

// versionNumber returns 0 if none is given.
func versionNumber(text string) (int, error) {
	number, err := strconv.Atoi(cmp.Or(text, "0"))
	if err != nil {
		return 0, fmt.Errorf("version %q is %w", text, report.ErrNotFound)
	}
	return number, nil
}
