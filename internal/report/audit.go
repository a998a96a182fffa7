package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Check is one audit view, summed up.
type Check struct {
	Name     string    `json:"check"` // the view's
	Title    string    `json:"title"`
	Advice   string    `json:"advice"`
	Count    int       `json:"count"`
	Findings []Finding `json:"findings"` // the gravest first

	// Headings name the URL, Target and Detail of its findings.
	Headings [3]string `json:"-"`

	columns   string // of the view, for a Finding
	countView string // a view with the same rows that is cheaper to count, if there is one
}

// Finding is one row of an audit view. URL is the page to mend, and Target another known URL.
type Finding struct {
	URL    string `json:"url"`
	Rank   Rank   `json:"pagerank,omitzero"`
	Target string `json:"target,omitzero"`
	Detail string `json:"detail,omitzero"`
}

// Checks returns all checks, not yet run.
func Checks() []Check {
	return []Check{{
		Name: "broken_links", Title: "Broken links",
		Advice:    "Mend or remove them, on the pages of highest rank first.",
		Headings:  [3]string{"Page", "Links to", "Problem"},
		countView: "_broken_links",
		columns:   `source_url, ifnull(source_pagerank, 0), target_url, reason || iif(final_url = target_url, '', ', at ' || final_url)`,
	}, {
		Name: "redirect_chains", Title: "Redirect chains",
		Advice:   "Break each loop, and redirect straight to the last URL: each hop costs a visitor a round trip.",
		Headings: [3]string{"URL", "Ends at", "Redirects"},
		columns: `url, 0, ifnull(final_url, ''),
			iif(final_url IS NULL, 'a loop: ' || chain, hops || ' hops' || ifnull('; ' || final_reason, ''))`,
	}, {
		Name: "links_to_copies", Title: "Links to copies",
		Advice:    "Link to the canonical instead, so that one URL gathers the rank.",
		Headings:  [3]string{"Page", "Links to", "Which is"},
		countView: "_links_to_copies",
		columns:   `source_url, ifnull(source_pagerank, 0), target_url, iif(duplicate = 'near', 'a near', 'an exact') || ' copy of ' || canonical_url`,
	}, {
		Name: "canonical_issues", Title: "Canonical issues",
		Advice:   "In rel=canonical, name a working URL with the same content, and the same one on every copy.",
		Headings: [3]string{"Page", "Declares", "Problem"},
		columns: `url, ifnull(pagerank, 0), iif(problem = 'invalid', '', declared_canonical),
			iif(problem = 'invalid', 'invalid: ' || quote(declared_canonical) || ' is not a usable URL', problem || ': ' || reason)`,
	}, {
		Name: "repeated_titles", Title: "Repeated titles",
		Advice:   "These pages differ in content, so give each a title of its own.",
		Headings: [3]string{"Page", "", "Title"},
		columns:  `url, ifnull(pagerank, 0), '', title || ' (' || pages || ' pages)'`,
	}, {
		Name: "sitemap_issues", Title: "Sitemap issues",
		Advice:   "List only canonical pages that work and may be indexed, and name only sitemaps that work.",
		Headings: [3]string{"URL", "Listed in", "Problem"},
		columns:  `url, 0, ifnull(sitemap_url, ''), iif(sitemap_url IS NULL, 'a sitemap that is ', '') || problem || ': ' || reason`,
	}, {
		Name: "sitemap_orphans", Title: "Sitemap orphans",
		Advice:   "No page links to them. Add a link, or take them out of the sitemap.",
		Headings: [3]string{"Page", "Listed in", "Title"},
		columns:  `url, 0, sitemap_url, ifnull(title, '')`,
	}}
}

// CheckNamed returns the check of a name, in which hyphens may stand for underscores.
func CheckNamed(name string) (Check, bool) {
	checks := Checks()
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	if i := slices.IndexFunc(checks, func(c Check) bool { return c.Name == name }); i >= 0 {
		return checks[i], true
	}
	return Check{}, false
}

// Run returns the check with its Count and some of its Findings.
func (c Check) Run(ctx context.Context, db *storage.DB, findings Window) (Check, error) {
	r := newReader(ctx, db)
	c.Findings = list(r, func(f *Finding) []any { return []any{&f.URL, &f.Rank, &f.Target, &f.Detail} },
		`SELECT `+c.columns+` FROM `+c.Name+findings.sql())
	c.Count = r.total(findings, len(c.Findings), `SELECT count(*) FROM `+cmp.Or(c.countView, c.Name))
	return c, r.err
}

// AuditGap returns why the checks may miss faults of the site, or "" if the crawl is fit to be judged.
func AuditGap(ctx context.Context, db *storage.DB) (string, error) {
	r := newReader(ctx, db)
	var gap string
	r.get(`SELECT CASE
		WHEN EXISTS (SELECT 1 FROM _pages WHERE queued) THEN 'the crawl is unfinished: URLs are still queued'
		WHEN NOT EXISTS (SELECT 1 FROM _pages WHERE NOT is_listing AND state = ? AND failures = 0) THEN 'the crawl has no page that works'
		ELSE '' END`, args{urlstate.OK}, &gap)
	return gap, r.err
}

// Host is a row of the view hosts.
type Host struct {
	Name      string `json:"host"`
	Pages     int    `json:"pages"`
	Documents int    `json:"documents"`
	Copies    int    `json:"copies"`
	Queued    int    `json:"queued"`
	Redirects int    `json:"redirects"`
	Errors    int    `json:"errors"`
	Blocked   int    `json:"blocked"`
}

// Hosts returns the hosts that have been crawled, largest first.
func Hosts(ctx context.Context, db *storage.DB) ([]Host, error) {
	r := newReader(ctx, db)
	hosts := list(r, func(h *Host) []any {
		return []any{&h.Name, &h.Pages, &h.Documents, &h.Copies, &h.Queued, &h.Redirects, &h.Errors, &h.Blocked}
	}, `SELECT host, pages, documents, copies, queued, redirects, errors, blocked FROM hosts`)
	return hosts, r.err
}
