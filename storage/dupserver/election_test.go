package dupserver

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

func TestTheEarliestPatternOfPreferWins(t *testing.T) {
	f := newFixture(t, `//c\.test`, `//b\.test`)
	for _, address := range []string{"a.test/", "b.test/", "c.test/"} {
		f.visit(address, page{text: story(1)})
	}
	f.rank(map[string]float64{"a.test/": 9, "b.test/": 5, "c.test/": 1})
	f.wantClasses("c.test/ a.test/ b.test/")
	f.visit("c.test/", page{text: story(1), noindex: true})
	f.wantClasses("b.test/ a.test/ c.test/")
}

func TestBetweenDomainsTheirRanksCount(t *testing.T) {
	f := newFixture(t)
	f.visit("copier.test/", page{text: story(1), declared: "copier.test/"})
	f.visit("news.paper.test/", page{text: story(1)})
	f.rank(map[string]float64{"copier.test/": 2, "news.paper.test/": 1})
	f.wantClasses("copier.test/ news.paper.test/")
	f.db.Exec(`INSERT INTO _domain_rank VALUES ('copier.test', 0.5), ('paper.test', 3)`)
	f.rank(nil)
	f.want(`SELECT new_url || ': ' || reason FROM elections`,
		"news.paper.test/: its PageRank times its domain's rank, 1 × 3 = 3, is above 1.25, the bar for a canonical with 2 × 0.5 = 1")
}

func TestOfAlternatesTheOriginalWins(t *testing.T) {
	english := strings.Repeat("The buffer is where the bytes wait until they are sent, and it must not be shared with any other. ", 3)
	for want, alternates := range map[string]map[string]string{
		"a.test/de a.test/ar a.test/en": {"ar": "a.test/ar", "de": "a.test/de", "en": "a.test/en", "X-Default": "a.test/de"},
		"a.test/en a.test/ar a.test/de": {"ar": "a.test/ar", "de": "a.test/de", "en-GB": "a.test/en", "x-default": "a.test/"},
		"a.test/ar a.test/de a.test/en": {"ar": "a.test/ar", "de": "a.test/de", "fr": "a.test/en"},
	} {
		f := newFixture(t)
		for _, address := range []string{"a.test/ar", "a.test/de", "a.test/en"} {
			f.visit(address, page{text: english, declared: address, alternates: alternates})
		}
		f.wantClasses(want)
	}
}

func TestAPageThatIsNoLongerFetchedStepsAside(t *testing.T) {
	f := newFixture(t)
	f.visit("a.test/v1", page{text: story(1)})
	f.visit("a.test/v2", page{text: story(1)})
	f.pages.Edit(f.id("a.test/v1"), func(p *urlstate.Page) { p.Hold = urlstate.HoldScope })
	f.rank(map[string]float64{"a.test/v1": 9, "a.test/v2": 1})
	f.want(`SELECT new_url || ': ' || reason FROM elections`, "a.test/v2: the canonical is out of scope, and no longer fetched")
}

func TestASuccessionSaysWhatDecided(t *testing.T) {
	f := newFixture(t)
	for _, address := range []string{"a.test/1", "a.test/2", "a.test/3", "a.test/4"} {
		f.visit(address, page{text: story(1)})
	}
	f.lose("a.test/1")
	f.rank(map[string]float64{"a.test/2": 1, "a.test/3": 1, "a.test/4": 1.1})
	f.lose("a.test/2")
	f.lose("a.test/4")
	f.want(`SELECT new_url || ': ' || reason FROM elections`,
		"a.test/2: the canonical is gone; of the others, this one was fetched first, and none ranks higher",
		"a.test/4: the canonical is gone; of the others, this one has the highest PageRank, 1.1 against 1",
		"a.test/3: the canonical is gone")
}

func TestALargeClassThatChangesPageByPageHasFewElections(t *testing.T) {
	const pages = 30
	f := newFixture(t)
	for _, topic := range []string{"before", "after"} {
		for i := range pages {
			f.visit(fmt.Sprint("a.test/", i), page{text: story(topic)})
		}
	}
	f.want(`SELECT CAST(size AS TEXT) FROM classes`, "30")
	f.want(`SELECT CAST(count(*) AS TEXT) FROM elections`, "2")
}
