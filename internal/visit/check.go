package visit

// Verdict says whether a checked URL works. The values are stored, and views name them.
type Verdict string

// The verdicts.
const (
	Works   Verdict = "works"
	Broken  Verdict = "broken"
	Unknown Verdict = "unknown"
)

// CheckResult is what came of asking for a resource or a page on another site, at the end of its redirects.
type CheckResult struct {
	URL     string
	Verdict Verdict
	Status  int    // 0 without an answer
	Reason  string // unless it works
}

// CheckList is what a crawl has yet to check.
type CheckList struct {
	URLs []string
	// Resources holds those of the URLs that are images, scripts or style sheets.
	Resources map[string]bool
	// Sites holds each weburl.Site of the crawl, and whether its address may be private.
	Sites map[string]bool
}
