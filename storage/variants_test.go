package storage

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// randomText returns one of two stories, with some of the few lines that editions of it add.
func randomText(random *rand.Rand) string {
	lines := []string{testweb.Prose(random.IntN(2), 300)}
	if random.IntN(2) == 0 { // A sign parts two of these, but none from the story alone.
		lines = slices.Insert(lines, 0, testweb.Prose(fmt.Sprint("notice ", random.IntN(3)), 10))
	}
	for edition := range 3 {
		if random.IntN(3) == 0 {
			lines = append(lines, testweb.Prose(fmt.Sprint("edition ", edition), 15))
		}
	}
	return strings.Join(lines, "\n")
}

// crashWhileStoring loses a transaction after all of its work, and opens the crawl again.
func (b *testCrawl) crashWhileStoring(v *visit.Visit) {
	b.tb.Helper()
	crash := errors.New("the power is cut")
	err := b.update(func() {
		b.storeVisits([]*visit.Visit{v}, new(Tally))
		b.db.Fail(crash)
	})
	if !errors.Is(err, crash) {
		b.tb.Fatalf("got %v, want the crash", err)
	}
	path, settings := b.db.Path(), b.settings
	noError(b.tb, b.Close())
	b.Writer, err = NewWriter(b.tb.Context(), path, settings)
	noError(b.tb, err)
}

// wantEveryLineKept goes by the public views and by whole lines, and so shares no code with what it tests.
func (b *testCrawl) wantEveryLineKept(step int, texts map[string]string) {
	b.tb.Helper()
	for url, canonical := range b.canonicals() {
		kept := strings.Join(sqlite.Column[string](b.db, `
			SELECT text FROM documents WHERE url = ?1 UNION ALL SELECT text FROM variants WHERE canonical_url = ?1`, canonical), "\n")
		for line := range strings.SplitSeq(texts[url], "\n") {
			if !strings.Contains(kept, line) {
				b.tb.Fatalf("step %d: a line of %s is neither in %s nor in a variant: %.40s", step, url, canonical, line)
			}
		}
	}
}

func TestNoLineIsLostToEditsElectionsAndCrashes(t *testing.T) {
	t.Parallel()
	var urls []string
	for i := range 12 {
		urls = append(urls, fmt.Sprintf("http://%c.test/%d", 'a'+i%3, i))
	}
	// Without a hold, every answer is believed at once.
	b, random := newTestCrawl(t, urls, "outage.hold=0"), rand.New(rand.NewPCG(3, 3))
	texts, mostVariants := map[string]string{}, int64(0) // of the pages that may be indexed
	for step := range max(propertySteps()/2, 60) {
		url := urls[random.IntN(len(urls))]
		v := textVisit(t, url, randomText(random))
		switch random.IntN(12) {
		case 0:
			b.record(&visit.Visit{URL: url, Started: time.Now(), Outcome: visit.Gone, Status: 410, Reason: "gone"})
			delete(texts, url)
		case 1:
			v.Document.NoIndex = true
			b.record(v)
			delete(texts, url)
		case 2:
			b.crashWhileStoring(v)
		case 3, 4:
			for _, url := range urls {
				b.db.Exec(`UPDATE _page SET rank = ? WHERE url = ?`, 0.1+3*random.Float64(), url)
			}
			_, err := b.Elect(t.Context())
			noError(t, err)
		case 5:
			v.Document.Canonical, v.Document.CanonicalValid = urls[random.IntN(len(urls))], true
			fallthrough
		default:
			b.record(v)
			texts[url] = v.Document.Text
		}
		b.wantEveryLineKept(step, texts)
		b.wantSoundAfter(step)
		mostVariants = max(mostVariants, b.db.Int(`SELECT count(*) FROM variants`))
	}
	if mostVariants < 3 || b.db.Int(`SELECT count(*) FROM elections`) < 3 {
		t.Error("the steps made hardly any variants or elections")
	}
}

func TestCheckFindsALostLine(t *testing.T) {
	t.Parallel()
	for damage, want := range map[string]string{
		`DELETE FROM _variant`:                  "are not those of its variant",
		`UPDATE _variant SET text = 'other'`:    "are not those of its variant",
		`UPDATE _variant SET canonical = page`:  "a variant is not that of a copy",
		`DELETE FROM _change_log WHERE variant`: "does not replay to the variants",
	} {
		urls := pageURLs(2)
		b, text := newTestCrawl(t, urls), testweb.Prose(1, 300)
		b.record(textVisit(t, urls[0], text), textVisit(t, urls[1], text+"\nOne more line."))
		b.wantSound()
		b.db.Exec(damage)
		problems, err := b.reader.Check(t.Context())
		noError(t, err)
		if got := strings.Join(problems, "\n"); !strings.Contains(got, want) {
			t.Errorf("after %s: got %q, want %q", damage, got, want)
		}
	}
}
