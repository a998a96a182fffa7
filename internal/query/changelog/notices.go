package changelog

import (
	"context"
	"iter"
	"regexp"
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/event"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// A Notice is what a webhook is told of: an entry of the change log about a document,
// or a row of the view events. The two take their ids from one sequence.
type Notice struct {
	ID   int64
	At   time.Time
	Type event.Type
	URL  string
	// PreviousURL is where an added document has moved from, and Detail says what happened in an event.
	PreviousURL, Detail string

	hasDiff, reread bool
}

// Subscription says which notices a webhook gets.
type Subscription struct {
	Match  *regexp.Regexp // nil for all URLs
	Events []string       // patterns of types; none for all
	// OmitRereads leaves out the changes that come from reading a page by other rules.
	OmitRereads bool
}

// Notices yields up to limit notices after a cursor, in order. A negative limit is none.
func Notices(ctx context.Context, db *storage.DB, cursor int64, limit int) iter.Seq2[Notice, error] {
	return func(yield func(Notice, error) bool) {
		var (
			n  Notice
			at int64
		)
		for err := range scan.Into(ctx, db, `
			SELECT id, at, type, url, previous_url, detail, has_diff, reread FROM _notices WHERE id > ? ORDER BY id LIMIT ?`,
			[]any{cursor, limit}, &n.ID, &at, &n.Type, &n.URL, &n.PreviousURL, &n.Detail, &n.hasDiff, &n.reread) {
			n.At = time.UnixMilli(at).UTC()
			if !yield(n, err) {
				return
			}
		}
	}
}

// Next returns the wanted ones among the next few notices after a cursor, and the cursor that
// passes all that it has looked at. That is the same cursor once there is nothing more to look at.
func (s Subscription) Next(ctx context.Context, db *storage.DB, cursor int64) (wanted []Notice, next int64, err error) {
	const limit = 100
	state, err := readState(ctx, db) // first, so that nothing up to its last id is missed
	if err != nil {
		return nil, cursor, err
	}
	seen := 0
	for notice, err := range Notices(ctx, db, cursor, limit) {
		wants := false
		if err == nil {
			wants, err = s.Wants(ctx, db, notice)
		}
		if err != nil {
			return nil, cursor, err
		}
		if wants {
			wanted = append(wanted, notice)
		}
		seen, next = seen+1, notice.ID
	}
	if seen < limit {
		next = max(next, cursor, state.last)
	}
	return wanted, next, nil
}

// Wants reports whether a notice is one for the webhook.
func (s Subscription) Wants(ctx context.Context, db *storage.DB, n Notice) (bool, error) {
	// A page that moves or returns with another price must reach those who ask for changes.
	isAlsoAChange := n.Type == event.DocumentAdded && n.hasDiff && s.takes(event.DocumentChanged)
	isOmitted := n.reread && s.OmitRereads
	switch {
	case isOmitted, !s.takes(n.Type) && !isAlsoAChange:
		return false, nil
	case s.Match == nil, s.Match.MatchString(n.URL), n.PreviousURL != "" && s.Match.MatchString(n.PreviousURL):
		return true, nil
	case n.Type == event.SiteHeld, n.Type == event.SiteRecovered:
		return s.matchesAPageUnder(ctx, db, n.URL)
	}
	return false, nil
}

func (s Subscription) takes(t event.Type) bool {
	return len(s.Events) == 0 || slices.ContainsFunc(s.Events, t.Matches)
}

func (s Subscription) matchesAPageUnder(ctx context.Context, db *storage.DB, site string) (bool, error) {
	for url, err := range scan.Column[string](ctx, db, `SELECT url FROM _pages WHERE url BETWEEN ?1 AND ?1 || char(0x10ffff)`, site) {
		if err != nil || s.Match.MatchString(url) {
			return err == nil, err
		}
	}
	return false, nil
}
