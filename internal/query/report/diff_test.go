package report

import (
	"errors"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

// changes returns the lines of a comparison's text that show a difference.
func changes(c Comparison) (lines []string) {
	for line := range strings.Lines(c.String()) {
		if strings.ContainsAny(line[:1], "-+~") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func (shared sample) testDiffOfCrawledPages(t *testing.T) {
	c := shared.crawl
	id := func(path string) int64 { return find(t, c, path).ID }

	near, err := Compare(t.Context(), c.DB, id("/story"), id("/reprint"))
	expect.NoError(t, err)
	expect.Equal(t, "a near copy", changes(near), []string{"+ Reprinted with permission."})
	exact, err := Compare(t.Context(), c.DB, id("/best"), id("/first"))
	expect.NoError(t, err)
	changed, err := LastChange(t.Context(), c.DB, id("/news"))
	expect.NoError(t, err)
	expect.Equal(t, "a change", changes(changed), []string{"~ A falcon costs [-ten-]{+twelve+} crowns today."})
	steady, err := LastChange(t.Context(), c.DB, id("/story"))
	expect.NoError(t, err)
	expect.Equal(t, "same", []bool{near.Same, exact.Same, changed.Same, steady.Same}, []bool{false, true, false, true})
	expect.Equal(t, "undated", []bool{changed.ChangedAt.IsZero(), steady.ChangedAt.IsZero()}, []bool{false, true})

	_, err = Compare(t.Context(), c.DB, id("/story"), id("/hop-1"))
	if _, ok := errors.AsType[*NoTextError](err); !ok {
		t.Errorf("comparing with a redirect gave %v", err)
	}
}
