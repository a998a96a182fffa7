package dupserver

import (
	"fmt"
	"strings"
	"testing"
)

func terms(days int) page {
	return page{headline: "Terms", text: story("terms") + fmt.Sprintf("\nWe keep your data for %d days.", days)}
}

// wantVariants compares the variants, and how they have changed since the last call.
func (f *fixture) wantVariants(changes string, variants ...string) {
	f.tb.Helper()
	f.want(`SELECT url || ' of ' || canonical_url || ': ' || substr(text, -8, 2) FROM variants ORDER BY url`, variants...)
	if got := strings.Join(f.changes, ", "); got != changes {
		f.tb.Errorf("got the changes %q, want %q", got, changes)
	}
	f.changes = nil
}

func TestAVariantFollowsItsCopyAndItsCanonical(t *testing.T) {
	f := newFixture(t)
	f.visit("a.test/", terms(30))
	f.visit("b.test/", terms(60))
	f.wantVariants("added b.test/", "b.test/ of a.test/: 60")
	f.visit("b.test/", terms(60))
	f.wantVariants("", "b.test/ of a.test/: 60")
	f.visit("b.test/", terms(90))
	f.wantVariants("changed b.test/", "b.test/ of a.test/: 90")
	f.visit("a.test/", terms(10))
	f.wantVariants("", "b.test/ of a.test/: 90")
	f.rank(map[string]float64{"a.test/": 1, "b.test/": 2})
	f.wantVariants("removed b.test/, added a.test/", "a.test/ of b.test/: 10")
	f.visit("b.test/", terms(10))
	f.wantVariants("removed a.test/")
	f.visit("b.test/", terms(20))
	f.wantVariants("added a.test/", "a.test/ of b.test/: 10")
	f.lose("b.test/")
	f.wantVariants("removed a.test/")
}

func TestCopiesWithOneTextShareAVariant(t *testing.T) {
	f := newFixture(t)
	f.visit("a.test/", terms(30))
	for _, address := range []string{"b.test/", "c.test/", "d.test/"} {
		f.visit(address, terms(60))
	}
	f.wantVariants("added b.test/", "b.test/ of a.test/: 60")
	hidden := terms(60)
	hidden.noindex = true
	f.visit("b.test/", hidden)
	f.wantVariants("removed b.test/, added c.test/", "c.test/ of a.test/: 60")
	f.visit("c.test/", terms(90))
	f.wantVariants("changed c.test/, added d.test/", "c.test/ of a.test/: 90", "d.test/ of a.test/: 60")
	f.visit("b.test/", terms(60))
	f.wantVariants("", "c.test/ of a.test/: 90", "d.test/ of a.test/: 60")
	f.rank(map[string]float64{"a.test/": 1, "c.test/": 2})
	f.wantVariants("removed c.test/, changed d.test/, added a.test/", "a.test/ of c.test/: 30", "d.test/ of c.test/: 60")
}

// BenchmarkNewCanonical shows that the time for each copy is the same however large the class is.
func BenchmarkNewCanonical(b *testing.B) {
	for _, copies := range []int{1000, 10_000} {
		for name, address := range map[string]string{"one-domain": "a.test/%d", "a-domain-each": "a%d.test/"} {
			b.Run(fmt.Sprint(name, "/", copies), func(b *testing.B) {
				f := newFixture(b)
				for i := range copies {
					f.visit(fmt.Sprintf(address, i), terms(i))
				}
				f.want(`SELECT CAST(size AS TEXT) FROM classes`, fmt.Sprint(copies))
				winner := 0
				for b.Loop() {
					f.rank(map[string]float64{fmt.Sprintf(address, winner): 1, fmt.Sprintf(address, winner+1): 2})
					winner++
				}
				f.want(`SELECT CAST(count(*) AS TEXT) FROM elections`, fmt.Sprint(winner))
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*copies), "µs/copy")
			})
		}
	}
}
