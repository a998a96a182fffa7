package audit

import "github.com/tiercel-crawler/tiercel/internal/config"

func errorChecks() []Check {
	return []Check{{
		Name: "indexing_issues", Title: "Indexing issues", Severity: Error, needsFacts: true,
		Advice:  "These can keep a whole site out of search engines. Mend them first.",
		columns: columns{url: `url`, detail: `reason`, cause: `problem`},
		problems: map[string]string{
			"noindex_seed":           "A start page asks not to be indexed",
			"blocked_seed":           "A start page is blocked by robots.txt",
			"broken_seed":            "A start page fails",
			"conflicting_canonicals": "The page names more than one canonical, so search engines ignore them all",
		},
	}, {
		Name: "broken_links", Title: "Broken links", Severity: Error, Relation: "links to",
		Advice: "Mend or remove them, on the pages of highest rank first.",
		columns: columns{
			url: `source_url`, target: `target_url`, cause: `target_url`, invalid: `problem = 'invalid_url'`,
			detail: `reason || iif(final_url = target_url, '', ', at ' || final_url)`,
		},
		links: &linkQuery{
			targets: `SELECT p.id, p.url, b.reason || iif(final_url = p.url, '', ', at ' || final_url), FALSE
				FROM _broken b CROSS JOIN _pages p ON p.id = b.page`,
			sources: linksToTarget,
		},
		unjudged: "_unjudged_links",
	}, {
		Name: "broken_resources", Title: "Broken resources", Severity: Error, Relation: "loads",
		Advice:  "These images, scripts and style sheets do not load. Restore them, or correct their addresses.",
		columns: columns{url: `source_url`, target: `target_url`, detail: `reason`, cause: `target_url`},
		links: &linkQuery{
			targets:     `SELECT id, url, reason, FALSE FROM _broken_resources`,
			sources:     `_resource_uses WHERE target = t.id`,
			toResources: true,
		},
		unjudged: "_unjudged_resources",
		optIn:    &optIn{"audit.resources", func(a config.Audit) bool { return a.Resources }},
	}, {
		Name: "canonical_issues", Title: "Canonical issues", Severity: Error, Relation: "declares",
		Advice: "In rel=canonical, name a working URL with the same content, and the same one on every copy.",
		columns: columns{
			url: `url`, target: `iif(problem = 'invalid', '', declared_canonical)`, cause: `cause`,
			detail: `problem || ': ' || iif(problem = 'invalid', quote(declared_canonical) || ' is not a usable URL', reason)`,
			mild:   `cause IN ('not_elected', 'each_names_itself', 'in_body')`,
		},
		mildTitle: "Minor canonical issues",
		problems: map[string]string{
			"invalid":           "The declared canonical is not a usable URL",
			"broken":            "The declared canonical is broken",
			"redirect":          "The declared canonical redirects",
			"noindex":           "The declared canonical asks not to be indexed",
			"loop":              "Two pages declare each other",
			"chain":             "The declared canonical declares a third URL",
			"other_content":     "The declared canonical has other content, so this page's own may drop out of search engines",
			"not_elected":       "The declared canonical has the same content, but another copy has more claim",
			"each_names_itself": "Pages with the same content each name themselves",
			"in_body":           "The rel=canonical is outside the head, so search engines ignore it",
		},
		faultyCopy: func(f Finding) string {
			if f.Cause == "not_elected" || f.Cause == "each_names_itself" {
				return f.Target
			}
			return ""
		},
	}}
}

func warningChecks() []Check {
	const copyOf = `iif(duplicate = 'near', 'a near', 'an exact') || ' copy of ' || canonical_url || iif(handled, ', and marked as one', '')`
	return []Check{{
		Name: "redirect_chains", Title: "Redirect chains", Severity: Warning, Relation: "ends at",
		Advice: "Break each loop, and redirect straight to the last URL: each hop costs a visitor a round trip.",
		columns: columns{
			url: `url`, target: `final_url`, cause: `iif(final_url IS NULL, 'loop', 'chain')`,
			detail: `iif(final_url IS NULL, 'a loop: ' || chain, hops || ' hops' || ifnull('; ' || final_reason, ''))`,
		},
		problems: map[string]string{"loop": "The redirects go round in a loop", "chain": "It takes several redirects to reach the page"},
	}, {
		Name: "links_to_copies", Title: "Links to copies", Severity: Warning, Relation: "links to",
		Advice:    "Link to the canonical instead, so that one URL gathers the rank.",
		columns:   columns{url: `source_url`, target: `target_url`, detail: copyOf, cause: `target_url`, mild: `handled`},
		mildTitle: "Links to marked copies",
		links: &linkQuery{
			targets: `SELECT page, url, ` + copyOf + `, handled FROM _copy_targets`,
			sources: linksToTarget + ` AND NOT (nofollow AND t.mild)`,
		},
		faultyCopy: func(f Finding) string { return f.Target },
	}, {
		Name: "repeated_titles", Title: "Repeated titles", Severity: Warning, ofDocuments: true,
		Advice:  "These pages differ in content, so give each a title of its own.",
		columns: columns{url: `url`, detail: `title || ' (' || pages || ' pages)'`, cause: `title`},
	}, {
		Name: "sitemap_issues", Title: "Sitemap issues", Severity: Warning, Relation: "listed in",
		Advice: "List only the site's own canonical pages that work and may be indexed, and name only sitemaps that work.",
		columns: columns{
			url: `url`, target: `sitemap_url`, cause: `cause`,
			detail: `iif(sitemap_url IS NULL, 'a sitemap that is ', '') || problem || ': ' || reason`,
		},
		problems: map[string]string{
			"broken":          "The URL is broken",
			"blocked":         "The URL is blocked by robots.txt",
			"other_host":      "The URL is on another site, as when a sitemap was made for another address",
			"malformed":       "A part of the sitemap cannot be read",
			"redirect":        "The URL redirects",
			"noindex":         "The page asks not to be indexed",
			"copy":            "The page is a copy of another",
			"other_canonical": "The page names another URL as its canonical",
		},
		identity: byURL,
		faultyCopy: func(f Finding) string {
			if f.Cause == "copy" {
				return f.URL
			}
			return ""
		},
	}, {
		Name: "sitemap_orphans", Title: "Sitemap orphans", Severity: Warning, Relation: "listed in",
		Advice:   "No page links to them. Add a link, or take them out of the sitemap.",
		columns:  columns{url: `url`, target: `sitemap_url`, detail: `title`, cause: `'orphan'`},
		problems: map[string]string{"orphan": "Only a sitemap leads to the page"},
		identity: byURL,
	}, {
		Name: "broken_external_links", Title: "Broken links to other sites", Severity: Warning, Relation: "links to",
		Advice:   "Link to where the page has gone, or remove the link.",
		columns:  columns{url: `source_url`, target: `target_url`, detail: `reason`, cause: `target_url`},
		links:    &linkQuery{targets: `SELECT id, url, reason, FALSE FROM _broken_external`, sources: linksToTarget},
		unjudged: "_unjudged_external",
		optIn:    &optIn{"audit.external", func(a config.Audit) bool { return a.External }},
	}, {
		Name: "broken_fragments", Title: "Broken fragments", Severity: Warning, Relation: "links to", needsFacts: true,
		Advice:  "The page has no element with that id, so visitors land at its top. Correct the link, or add the id.",
		columns: columns{url: `source_url`, target: `target_url`, detail: `'it has no #' || fragment`, cause: `'#' || fragment`},
	}, {
		Name: "hreflang_issues", Title: "Hreflang issues", Severity: Warning, Relation: "names", needsFacts: true,
		Advice:  "In the head or a sitemap, have each language version list itself and all others, each by a valid code and a full URL that works.",
		columns: columns{url: `url`, target: `iif(lang IS NULL, '', alternate_url)`, detail: `iif(lang IS NULL, '', 'as ' || quote(lang))`, cause: `problem`},
		problems: map[string]string{
			"invalid_lang":   "The code is not a two-letter language with an optional script and country",
			"broken":         "The alternate is broken",
			"not_indexable":  "The alternate redirects, is blocked, is noindex or names another canonical",
			"no_return_link": "The alternate does not name the page in turn",
			"relative_url":   "The alternate's URL lacks its scheme or host",
			"no_self_link":   "The page is not among its own alternates",
			"in_body":        "The tag is outside the head, so search engines ignore it",
		},
	}}
}

func noticeChecks() []Check {
	return []Check{{
		Name: "links_to_redirects", Title: "Links to redirects", Severity: Notice, Relation: "links to",
		Advice:  "Link straight to where they lead, which saves a visitor a round trip.",
		columns: columns{url: `source_url`, target: `target_url`, detail: `'it redirects to ' || final_url`, cause: `target_url`},
		links: &linkQuery{
			targets: `SELECT id, url, 'it redirects to ' || final_url, FALSE FROM _working_redirects`,
			sources: linksToTarget,
		},
	}, {
		Name: "page_issues", Title: "Page issues", Severity: Notice, needsFacts: true, ofDocuments: true,
		Advice:  "Search engines show and judge a page by its title, description, heading and text.",
		columns: columns{url: `url`, detail: `reason`, cause: `problem`},
		problems: map[string]string{
			"no_title":             "The page has no title",
			"no_description":       "The page has no description",
			"repeated_description": "Another page has the same description",
			"no_h1":                "The page has no h1",
			"thin":                 "The main text has under 100 words",
			"not_in_sitemap":       "No sitemap lists the page",
		},
	}, {
		Name: "similar_pages", Title: "Similar pages", Severity: Notice, Relation: "is like", needsFacts: true, ofDocuments: true,
		Advice:   "Most of their text is the same, so search engines may take them for doorway pages. Give each its own, or merge them.",
		columns:  columns{url: `url`, target: `other_url`, detail: `printf('%d%% alike', min(99, round(100 * similarity)))`, cause: `other_url`},
		identity: bySimilarGroup,
	}}
}
