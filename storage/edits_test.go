package storage

import (
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// linkedVisit found a text that is all one link.
func linkedVisit(tb testing.TB, url, text, target string) *visit.Visit {
	tb.Helper()
	var b document.Builder
	b.StartLink(target)
	b.Text(text)
	v := textVisit(tb, url, text)
	v.Document.Marks = b.Document().WrittenMarks().Resolve(func(address string) string { return address })
	return v
}

func (b *testCrawl) wantNumbers(queries map[string]int64) {
	b.tb.Helper()
	b.wantSound()
	for query, want := range queries {
		if got := b.db.Int(query); got != want {
			b.tb.Errorf("%s: got %d, want %d", query, got, want)
		}
	}
}

func TestOnlyTrueChangesAreCountedAndLogged(t *testing.T) {
	t.Parallel()
	urls := pageURLs(1)
	b := newTestCrawl(t, urls)
	for _, step := range []struct {
		text, target, title string
		counted, logged     int64
	}{
		{"Seen 1 hour ago.", "/march", "", 0, 0},
		{"Seen 2 hours ago.", "/march", "", 0, 0},
		{"Seen 1 hour ago.", "/april", "", 1, 1},
		{"Seen 1 hour ago.", "/april", "Report", 1, 2},
		{"Seen 1 hour ago.", "", "Report", 2, 3},
		{"Sold 1 hour ago.", "", "Report", 3, 4},
	} {
		v := linkedVisit(t, urls[0], step.text, step.target)
		v.Document.Title = step.title
		b.record(v)
		b.wantNumbers(map[string]int64{
			`SELECT change_count FROM pages`:                          step.counted,
			`SELECT sum(changed) FROM fetches`:                        step.counted,
			`SELECT count(*) FROM changes WHERE kind = 'changed'`:     step.logged,
			`SELECT count(*) FROM documents WHERE text LIKE '% 1 h%'`: 1,
		})
	}
}

func TestCopiesShareTheirTextWhereTheirLinksDiffer(t *testing.T) {
	t.Parallel()
	urls := pageURLs(2)
	b := newTestCrawl(t, urls)
	b.record(linkedVisit(t, urls[0], "The same.", "/1"), linkedVisit(t, urls[1], "The same.", "/2"))
	b.wantNumbers(map[string]int64{`SELECT count(*) FROM _text`: 1, `SELECT count(*) FROM documents`: 1})
}

func TestMarksThatANewAnalysisAddsAreNoChange(t *testing.T) {
	t.Parallel()
	urls := pageURLs(1)
	b := newTestCrawl(t, urls)
	b.record(textVisit(t, urls[0], "The report."))
	marked := linkedVisit(t, urls[0], "The report.", "/march")
	_, err := b.Rebuild(t.Context(), func(batch []visit.Stored) error {
		batch[0].Document = marked.Document
		return nil
	})
	noError(t, err)
	b.record(marked)
	b.wantNumbers(map[string]int64{`SELECT change_count FROM pages`: 0, `SELECT count(*) FROM changes`: 1})
	b.record(linkedVisit(t, urls[0], "The report.", "/april"))
	b.wantNumbers(map[string]int64{`SELECT change_count FROM pages`: 1, `SELECT count(*) FROM changes`: 2})
}

func TestHTMLBeatsAFileAndThenAPageThatNamesItself(t *testing.T) {
	t.Parallel()
	urls := pageURLs(3)
	b := newTestCrawl(t, urls)
	for i, url := range urls {
		v := textVisit(t, url, "The same.")
		v.Document.File = i == 0
		if i != 1 {
			v.Document.Canonical, v.Document.CanonicalValid = url, true
		}
		b.record(v)
		if got := b.canonicals()[urls[0]]; got != url {
			t.Errorf("with %d members the canonical is %s, want %s", i+1, got, url)
		}
	}
}
