package urlstate

// Why a page leaves its class. If it was the canonical, this is the reason that
// the election of its successor gives.
const (
	ReasonContentChanged = "the canonical's content changed"
	ReasonRedirects      = "the canonical now redirects"
	ReasonIsListing      = "the canonical is now a sitemap or feed"
	ReasonIsPage         = "the sitemap or feed is now a page"
	ReasonExcluded       = "the canonical is excluded from the crawl"
)

// ReasonGone is why a page leaves its class when it fails, is blocked or is skipped.
func ReasonGone(cause string) string { return "the canonical is gone: " + cause }
