package dupserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxLookalikes is how many are kept for a content. The view similar_pages
// shows the best, and the others stand in when that page changes or goes.
const maxLookalikes = 3

// lookalike is a canonical's content that shares most of its text with another content.
type lookalike struct {
	class, content, fingerprint int64
	overlap                     float64
}

// encodeLookalikes returns the best of those outside a class as the column _content.similar holds them.
func encodeLookalikes(all []lookalike, class int64) any {
	slices.SortStableFunc(all, func(a, b lookalike) int { return cmp.Compare(b.overlap, a.overlap) })
	var items []string
	for _, l := range all {
		if l.class != class && len(items) < maxLookalikes {
			items = append(items, fmt.Sprintf("[%d,%d,%.3f]", l.content, l.fingerprint, l.overlap))
		}
	}
	if len(items) == 0 {
		return nil
	}
	return "[" + strings.Join(items, ",") + "]"
}
