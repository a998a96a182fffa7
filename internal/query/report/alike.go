package report

import (
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/config"
)

// Lookalike is the page of another class that a canonical shares most of its text with.
type Lookalike struct {
	URL        string `json:"url"`
	Similarity Share  `json:"similarity"`
	// Why says what keeps the two apart, in words that can follow "because".
	Why string `json:"why"`
}

// lookalike returns nil if the class has none. Only the later of two pages notes the other, so both directions are searched.
func (r *reader) lookalike(class int64, rules config.Dedup) *Lookalike {
	var (
		l             Lookalike
		sketch, other []byte
	)
	if !r.get(`
		SELECT (SELECT url FROM _pages WHERE id = (SELECT canonical FROM _classes WHERE id = other_class)), similarity, sketch, other_sketch
		FROM (SELECT other_class, similarity, sketch, other_sketch FROM _lookalikes WHERE class = ?1
			UNION ALL SELECT class, similarity, other_sketch, sketch FROM _lookalikes
			WHERE content IN (SELECT content FROM _later_lookalikes WHERE class = ?1) AND other_class = ?1)
		ORDER BY similarity DESC LIMIT 1`, args{class}, &l.URL, &l.Similarity, &sketch, &other) {
		return nil
	}
	var signs []string
	for _, sign := range dedup.Signs(sketch, other) {
		signs = append(signs, sign.String())
	}
	switch {
	case dedup.Resemblance(sketch, other) < rules.NearThreshold:
		l.Why = fmt.Sprintf("that is less than the %s of dedup.near_threshold", Share(rules.NearThreshold))
	case !rules.Near:
		l.Why = "dedup.near is off"
	case len(signs) > 0:
		l.Why = strings.Join(signs, ", and ")
	default:
		l.Why = "a sign parted one of them from a page that it is at least as like"
	}
	return &l
}

func (l *Lookalike) sentence() string {
	if l == nil {
		return ""
	}
	return fmt.Sprintf(" It is most like %s (%s alike), but is no copy of it, because %s.", l.URL, l.Similarity, l.Why)
}
