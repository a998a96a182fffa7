package storage

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// modelPage is what the model knows of a page. It has no class while text is "".
type modelPage struct {
	url, text string
	noindex   bool
	rank      float64
	arrival   int

	oldText                      string
	seenAt, changedAt, electedAt int // the numbers of steps
}

// model is the DupServer's rules for exact copies, written as plainly as possible.
type model struct {
	pages     []*modelPage
	canonical map[string]*modelPage // by text
	arrivals  int
	step      int
}

func (m *model) best(text string) (best *modelPage) {
	for _, p := range m.pages {
		switch {
		case p.text != text:
		case best == nil, best.noindex && !p.noindex:
			best = p
		case best.noindex == p.noindex && (p.rank > best.rank || p.rank == best.rank && p.arrival < best.arrival):
			best = p
		}
	}
	return best
}

func beats(p, canonical *modelPage) bool {
	if p.noindex != canonical.noindex {
		return canonical.noindex
	}
	return canonical.rank > 0 && p.rank > 1.25*canonical.rank && p.rank > canonical.rank+0.1
}

func (m *model) elect(text string) {
	if best := m.best(text); best != nil && beats(best, m.canonical[text]) {
		m.crown(text, best)
	}
}

func (m *model) crown(text string, p *modelPage) {
	m.canonical[text] = p
	if p != nil {
		p.electedAt = m.step
	}
}

func (m *model) set(p *modelPage, text string, noindex bool) {
	old, wasNoindex, lastSeen := p.text, p.noindex, p.seenAt
	p.text, p.noindex, p.seenAt = text, noindex, m.step
	if text != "" && p.arrival == 0 {
		m.arrivals++
		p.arrival = m.arrivals
	}
	if old == text {
		if text != "" && noindex != wasNoindex {
			m.elect(text)
		}
		return
	}
	p.oldText, p.changedAt = old, m.step
	wasCanonical := m.canonical[old] == p
	if wasCanonical {
		m.crown(old, m.best(old))
	}
	switch {
	case text == "":
	case m.canonical[text] == nil:
		m.canonical[text] = p
	case beats(p, m.canonical[text]):
		m.elect(text)
	}
	if leader := m.canonical[text]; wasCanonical && leader != nil && leader != p {
		wasOvertaken := leader.oldText == old && leader.changedAt > max(lastSeen, p.electedAt)
		if wasOvertaken && !beats(m.best(text), p) {
			m.crown(text, p)
		}
	}
}

// randomStep makes one page arrive, change or go, or runs a rank job, in the
// database and in the model.
func (b *testCrawl) randomStep(m *model, random *rand.Rand, texts []string) (ranked bool) {
	p := m.pages[random.IntN(len(m.pages))]
	m.step++
	time.Sleep(2 * time.Millisecond) // stored times must tell the steps apart
	switch random.IntN(8) {
	case 0:
		b.record(&visit.Visit{URL: p.url, Started: time.Now(), Outcome: visit.Gone, Status: 410, Reason: "gone"})
		m.set(p, "", false)
	case 1:
		for _, p := range m.pages {
			p.rank = []float64{0, 0.2, 0.28, 1, 1.2, 3}[random.IntN(6)]
			b.db.Exec(`UPDATE _page SET rank = nullif(?, 0) WHERE url = ?`, p.rank, p.url)
		}
		_, err := b.Elect(b.tb.Context())
		noError(b.tb, err)
		for _, text := range texts {
			m.elect(text)
		}
		return true
	default:
		v := textVisit(b.tb, p.url, texts[random.IntN(len(texts))])
		v.Document.NoIndex = random.IntN(5) == 0
		b.record(v)
		m.set(p, v.Document.Text, v.Document.NoIndex)
	}
	return false
}

func newModel(urls []string) *model {
	m := &model{canonical: map[string]*modelPage{}}
	for _, url := range urls {
		m.pages = append(m.pages, &modelPage{url: url})
	}
	return m
}

func TestExactCopiesAreElectedAsInTheModel(t *testing.T) {
	t.Parallel()
	urls := pageURLs(9)
	texts := []string{testweb.Prose(1, 100), testweb.Prose(2, 100), testweb.Prose(3, 100)}
	b, m, random := newTestCrawl(t, urls), newModel(urls), rand.New(rand.NewPCG(1, 1))
	for step := range propertySteps() {
		b.randomStep(m, random, texts)
		b.wantSoundAfter(step)
		want := map[string]string{}
		for _, p := range m.pages {
			if p.text != "" {
				want[p.url] = m.canonical[p.text].url
			}
		}
		if diff := cmp.Diff(want, b.canonicals()); diff != "" {
			t.Fatalf("canonicals after step %d (-model +stored):\n%s", step, diff)
		}
	}
}

// wantSoundAfter checks after every fifth step, since a check costs as much as several steps.
func (b *testCrawl) wantSoundAfter(step int) {
	b.tb.Helper()
	if step%5 == 4 {
		b.wantSound()
	}
}

func propertySteps() int {
	if testing.Short() {
		return 60
	}
	return 500
}

func TestClassesOfDriftingTextsStaySound(t *testing.T) {
	t.Parallel()
	// Each text is near its neighbours, and far from those a few steps on.
	var texts []string
	words := strings.Fields(testweb.Prose("drift", 1000))
	for i := range 10 {
		texts = append(texts, strings.Join(words[14*i:14*i+400], " "))
	}
	urls := pageURLs(12)
	b, m, random := newTestCrawl(t, urls), newModel(urls), rand.New(rand.NewPCG(2, 2))
	byURL := func(url string) *modelPage { return m.pages[slices.Index(urls, url)] }
	nearCopies := 0
	for step := range propertySteps() {
		ranked := b.randomStep(m, random, texts)
		b.wantSoundAfter(step)
		canonicals := b.canonicals()
		for _, p := range m.pages {
			if (p.text != "") != (canonicals[p.url] != "") {
				t.Fatalf("step %d: %s has text or a class, but not both", step, p.url)
			}
			if p.text == "" {
				continue
			}
			canonical := byURL(canonicals[p.url])
			if p.text != canonical.text {
				nearCopies++
			}
			if s := dedup.Similarity(sketch(p.text), sketch(canonical.text)); s < 0.85 {
				t.Fatalf("step %d: %s is only %.2f like its canonical", step, p.url, s)
			}
			if beats(p, canonical) && (ranked || canonical.noindex && !p.noindex) {
				t.Fatalf("step %d: %s should have replaced %s", step, p.url, canonical.url)
			}
		}
	}
	if nearCopies == 0 || b.db.Int(`SELECT count(*) FROM elections`) == 0 {
		t.Error("the steps made no near copy or no election")
	}
}

// BenchmarkArrival shows that a page costs the same however many are like it.
func BenchmarkArrival(b *testing.B) {
	template := testweb.Prose("template", 300)
	for name, text := range map[string]func(int) string{
		"unrelated":    func(i int) string { return testweb.Prose(i, 360) },
		"one-template": func(i int) string { return template + " " + testweb.Prose(i, 60) },
		"near-copies":  func(i int) string { return template + " " + testweb.Prose(i, 3) },
		"exact-copies": func(int) string { return template },
	} {
		for _, pages := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", name, pages), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					urls := pageURLs(pages)
					crawl, visits := newTestCrawl(b, urls), make([]*visit.Visit, pages)
					for i, url := range urls {
						visits[i] = textVisit(b, url, text(i))
					}
					b.StartTimer()
					for batch := range slices.Chunk(visits, 200) {
						crawl.record(batch...)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*pages), "µs/page")
			})
		}
	}
}
