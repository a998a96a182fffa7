package lexicon

// The topics by which a change of a page is told from what differs at each visit.
const (
	ViewCount         Topic = "view count"
	ViewCountSentence Topic = "view count sentence"
	VisitCount        Topic = "visit count"
	Limit             Topic = "limit"
	LaterLimit        Topic = "later limit"
	Comparison        Topic = "comparison"
)
