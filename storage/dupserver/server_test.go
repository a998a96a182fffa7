package dupserver

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite/sqlitetest"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

// fixture is a DupServer that is given pages directly. Their addresses are written without a scheme.
type fixture struct {
	*Server
	tb      testing.TB
	texts   map[string]int64
	changes []string // of variants, since they were last asked for
}

func newFixture(tb testing.TB, prefer ...string) *fixture {
	tb.Helper()
	db, rules := sqlitetest.Open(tb), config.Default().Dedup
	for _, pattern := range prefer {
		rules.Prefer = append(rules.Prefer, regexp.MustCompile(pattern))
	}
	db.Exec(`BEGIN`)
	return &fixture{Server: New(db, pagetable.New(db), rules), tb: tb, texts: map[string]int64{}}
}

// page is what a visit finds. All pages have one template.
type page struct {
	headline, text string
	declared       string
	noindex        bool
	alternates     map[string]string // addresses by their hreflang
}

func story(topic any) string { return testweb.Prose(topic, 400) }

func (f *fixture) id(address string) int64 {
	url := "http://" + address
	if id, ok := f.pages.Find(url); ok {
		return id
	}
	f.db.Exec(`INSERT OR IGNORE INTO _host (name, domain) VALUES (?, ?)`, weburl.Host(url), weburl.Domain(url))
	p := &urlstate.Page{URL: url, Host: f.db.Int(`SELECT id FROM _host WHERE name = ?`, weburl.Host(url))}
	f.pages.Insert(p)
	return p.ID
}

func (f *fixture) visit(address string, found page) {
	text := strings.TrimSpace(found.headline + "\n" + found.text)
	if f.texts[text] == 0 {
		f.texts[text] = f.db.Insert(`INSERT INTO _text VALUES (NULL, x'', ?)`, text)
	}
	before := f.pages.Load(f.id(address))
	p := *before
	p.State, p.Text, p.NoIndex, p.Declared = urlstate.OK, f.texts[text], found.noindex, 0
	if found.declared != "" {
		p.Declared = f.id(found.declared)
	}
	f.pages.NumberArrival(&p)
	f.pages.Save(&p, before)
	if found.alternates != nil {
		var alternates []visit.Alternate
		for lang, address := range found.alternates {
			alternates = append(alternates, visit.Alternate{URL: "http://" + address, Lang: lang})
		}
		list, err := json.Marshal(alternates)
		f.db.Fail(err)
		f.db.Exec(`REPLACE INTO _facts (page, html, words, bytes, h1_count, engine_noindex, alternates) VALUES (?, 1, 0, 0, 0, 0, ?)`, p.ID, string(list))
	}
	f.Classify(&p, before, &visit.Document{
		Fingerprint: dedup.FingerprintOf(text), Sketch: dedup.NewSketch(dedup.Content{Headline: []byte(found.headline), Body: []byte(found.text)}),
	})
	f.endStep()
}

func (f *fixture) lose(address string) {
	f.Remove(f.id(address), "the canonical is gone")
	f.pages.Edit(f.id(address), func(p *urlstate.Page) { p.Become(urlstate.Error, "gone") })
	f.endStep()
}

// rank gives pages their ranks, and holds the rank job's elections.
func (f *fixture) rank(ranks map[string]float64) {
	for address, rank := range ranks {
		f.pages.SetRank(f.id(address), rank)
	}
	f.ElectBetween(0, f.nextClassID())
	f.endStep()
}

func (f *fixture) endStep() {
	variants, _ := f.EndStep()
	f.pages.EndStep()
	for _, change := range variants {
		f.changes = append(f.changes, urlstate.Names()["change"][change.Kind]+" "+strings.TrimPrefix(f.urlOf(change.Page), "http://"))
	}
}

// want compares a query's one column, without schemes.
func (f *fixture) want(query string, rows ...string) {
	f.tb.Helper()
	got := strings.ReplaceAll(strings.Join(sqlite.Column[string](f.db, query), "; "), "http://", "")
	if want := strings.Join(rows, "; "); got != want {
		f.tb.Errorf("%s\ngot  %s\nwant %s", query, got, cmp.Or(want, "nothing"))
	}
}

// wantClasses takes the members of each class in the order of their addresses, but with the canonical first.
func (f *fixture) wantClasses(classes ...string) {
	f.tb.Helper()
	f.want(`SELECT group_concat(url, ' ' ORDER BY url <> canonical_url, url) FROM pages WHERE class IS NOT NULL GROUP BY class ORDER BY 1`, classes...)
}

func kettle(colour string) page { return page{headline: "Kettle, " + colour, text: story("kettle")} }

func TestSignsPartPagesOnlyWithinADomain(t *testing.T) {
	f := newFixture(t)
	f.visit("a.test/red", kettle("red"))
	f.visit("www.a.test/blue", kettle("blue"))
	f.visit("b.test/green", kettle("green"))
	f.wantClasses("a.test/red b.test/green", "www.a.test/blue")
}

func TestPagesOfOneDomainDoNotMeetInAnothersClass(t *testing.T) {
	f := newFixture(t)
	f.visit("b.test/green", kettle("green"))
	f.visit("a.test/red", kettle("red"))
	f.visit("a.test/blue", kettle("blue"))
	f.wantClasses("a.test/blue", "b.test/green a.test/red")
}

func TestACopyOnAnotherDomainJoinsItsNamesake(t *testing.T) {
	f := newFixture(t)
	f.visit("a.test/red", kettle("red"))
	f.visit("a.test/blue", kettle("blue"))
	f.visit("b.test/blue", page{headline: "Kettle: blue", text: story("kettle")})
	f.wantClasses("a.test/blue b.test/blue", "a.test/red")
}

func TestAPageThatIsPartedFromItsBestMatchJoinsNoWorseOne(t *testing.T) {
	f := newFixture(t)
	f.visit("a.test/red", kettle("red"))
	f.visit("a.test/old-blue", page{headline: "Kettle, blue", text: story("kettle") + " " + testweb.Prose("old", 20)})
	f.visit("a.test/blue", kettle("blue"))
	f.wantClasses("a.test/blue", "a.test/old-blue", "a.test/red")
}

func TestNoSignCountsAgainstADeclaredCanonical(t *testing.T) {
	naming := kettle("rde")
	naming.declared = "a.test/red"
	for name, visits := range map[string]func(*fixture){
		"that came first": func(f *fixture) { f.visit("a.test/red", kettle("red")); f.visit("a.test/rde", naming) },
		"that came later": func(f *fixture) { f.visit("a.test/rde", naming); f.visit("a.test/red", kettle("red")) },
		"that is named later": func(f *fixture) {
			f.visit("a.test/red", kettle("red"))
			f.visit("a.test/rde", kettle("rde"))
			f.visit("a.test/rde", naming)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			visits(f)
			f.wantClasses("a.test/red a.test/rde")
			f.visit("a.test/rde", kettle("rde"))
			f.wantClasses("a.test/rde", "a.test/red")
		})
	}
}

func TestNoSignCountsAgainstANotice(t *testing.T) {
	f := newFixture(t)
	f.visit("a.test/en", page{headline: "Goals", text: story("goals")})
	f.visit("a.test/ja", page{headline: "Goals", text: testweb.Prose("not translated", 40) + "\n" + story("goals")})
	f.wantClasses("a.test/en a.test/ja")

	f.visit("a.test/one", page{headline: "Notice", text: testweb.Prose("one", 12) + "\n" + story("small print")})
	f.visit("a.test/two", page{headline: "Notice", text: testweb.Prose("two", 12) + "\n" + story("small print")})
	f.wantClasses("a.test/en a.test/ja", "a.test/one", "a.test/two")
}

func TestStandInsThatCameFirstJoinTheirOriginal(t *testing.T) {
	f := newFixture(t, "/en")
	for _, language := range []string{"ar", "de", "el"} {
		f.visit("a.test/"+language, page{headline: "Goals", text: testweb.Prose(language, 12) + "\n" + story("goals")})
	}
	f.wantClasses("a.test/ar", "a.test/de", "a.test/el")
	f.visit("a.test/en", page{headline: "Goals", text: story("goals")})
	f.wantClasses("a.test/en a.test/ar a.test/de a.test/el")
	f.want(`SELECT url FROM variants ORDER BY 1`, "a.test/ar", "a.test/de", "a.test/el")
}

func TestAnEditedCanonicalKeepsItsPlace(t *testing.T) {
	f := newFixture(t)
	f.visit("a.test/", page{headline: "Harbour to reopen", text: story("harbour")})
	f.visit("b.test/", page{headline: "Harbour to reopen", text: story("harbour")})
	f.visit("a.test/", page{headline: "Harbour has reopened", text: story("harbour") + " Updated."})
	f.wantClasses("a.test/ b.test/")
	f.want(`SELECT reason FROM elections`)
}

func TestMembersThatAreNotNearANewCanonicalLeave(t *testing.T) {
	f, words := newFixture(t), strings.Fields(testweb.Prose("drift", 500))
	for i, address := range []string{"b.test/", "a.test/", "c.test/"} {
		start := []int{22, 0, 44}[i]
		f.visit(address, page{text: strings.Join(words[start:start+400], " ")})
	}
	f.wantClasses("b.test/ a.test/ c.test/")
	f.rank(map[string]float64{"a.test/": 5, "b.test/": 1, "c.test/": 1})
	f.wantClasses("a.test/ b.test/", "c.test/")
	f.want(`SELECT url FROM variants`, "b.test/")
}

func TestDissolveGivesTheCanonicalFirst(t *testing.T) {
	f := newFixture(t, "/second")
	f.visit("a.test/first", page{text: story(1)})
	f.visit("a.test/second", page{text: story(1)})
	members := f.Dissolve(f.id("a.test/first"))
	expect.Equal(t, "members", []int64{members[0].Page, members[1].Page}, []int64{f.id("a.test/second"), f.id("a.test/first")})
	f.wantClasses()
}
